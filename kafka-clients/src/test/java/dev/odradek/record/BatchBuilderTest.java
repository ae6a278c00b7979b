package dev.odradek.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import net.jpountz.lz4.LZ4FrameOutputStream.FLG.Bits;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.xerial.snappy.Snappy;

class BatchBuilderTest {
    private static final byte[] VALUE = "value".repeat(20).getBytes(UTF_8);

    private static BatchBuilder builder(Compression compression) {
        return new BatchBuilder(Unpooled.buffer(), compression);
    }

    @Test
    void takesTheFirstRecordAlwaysAndOthersWhileTheyFit() {
        BatchBuilder builder = builder(Compression.NONE);
        assertThat(builder.tryAppend(1, null, VALUE, BatchBuilder.NO_HEADERS, 0))
                .isTrue();
        int recordBytes = builder.sizeInBytes() - RecordBatch.HEADER_BYTES;
        int exactFit = builder.sizeInBytes() + recordBytes;
        assertThat(builder.tryAppend(1, null, VALUE, BatchBuilder.NO_HEADERS, exactFit - 1))
                .isFalse();
        assertThat(builder.tryAppend(1, null, VALUE, BatchBuilder.NO_HEADERS, exactFit))
                .isTrue();
        assertThat(builder.close().sizeInBytes()).isEqualTo(exactFit);
        assertThat(BatchBuilder.maxRecordSize(null, VALUE, BatchBuilder.NO_HEADERS))
                .isGreaterThan(recordBytes);
    }

    @ParameterizedTest
    @EnumSource
    void aClosedBatchTakesANewIdentityButNoRecords(Compression compression) {
        BatchBuilder builder = builder(compression);
        builder.append(1, null, VALUE);
        builder.close(7, 0, 100);
        RecordBatch batch = builder.close(8, 1, 0);
        assertThat(List.of(batch.producerId(), batch.producerEpoch(), batch.baseSequence()))
                .isEqualTo(List.of(8L, 1, 0));
        assertThat(batch.hasValidCrc()).isTrue();
        assertThat(firstValue(batch)).isEqualTo(VALUE);
        assertThatThrownBy(() -> builder.append(1, null, VALUE)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void splittingLeavesOutAPartialLastBatch() {
        ByteBuf bytes = Unpooled.buffer();
        for (Compression compression : Compression.values()) {
            BatchBuilder builder = new BatchBuilder(bytes, compression);
            builder.append(1, null, VALUE);
            builder.close();
        }
        assertThat(RecordBatch.splitAnyFormat(bytes))
                .extracting(RecordBatch::compression)
                .containsExactly(Compression.values());
        assertThat(RecordBatch.splitAnyFormat(bytes.slice(0, bytes.readableBytes() - 1)))
                .hasSize(4);
    }

    @Test
    void readsWhatOtherWritersOfTheFormatsProduce() throws IOException {
        BatchBuilder builder = builder(Compression.NONE);
        builder.append(1, null, VALUE);
        byte[] whole = ByteBufUtil.getBytes(builder.close().buffer());
        byte[] body = Arrays.copyOfRange(whole, RecordBatch.HEADER_BYTES, whole.length);

        ByteArrayOutputStream members = new ByteArrayOutputStream();
        for (int[] part : new int[][] {{0, 10}, {10, body.length - 10}}) {
            try (GZIPOutputStream out = new GZIPOutputStream(members)) {
                out.write(body, part[0], part[1]);
            }
        }
        ByteArrayOutputStream frame = new ByteArrayOutputStream();
        try (LZ4FrameOutputStream out = new LZ4FrameOutputStream(
                frame,
                LZ4FrameOutputStream.BLOCKSIZE.SIZE_4MB,
                body.length,
                Bits.BLOCK_INDEPENDENCE,
                Bits.BLOCK_CHECKSUM,
                Bits.CONTENT_SIZE,
                Bits.CONTENT_CHECKSUM)) {
            out.write(body);
        }
        Map.of(
                        Compression.SNAPPY,
                        Snappy.compress(body),
                        Compression.GZIP,
                        members.toByteArray(),
                        Compression.LZ4,
                        frame.toByteArray())
                .forEach((compression, compressed) -> {
                    ByteBuf bytes = Unpooled.buffer()
                            .writeBytes(whole, 0, RecordBatch.HEADER_BYTES)
                            .writeBytes(compressed);
                    RecordBatch batch = new RecordBatch(bytes, 0);
                    batch.describe(compression.id(), 1, 0, 1, 1);
                    assertThat(firstValue(batch)).as("%s", compression).isEqualTo(VALUE);
                });
    }

    private static byte[] firstValue(RecordBatch batch) {
        RecordCursor records = new RecordCursor().reset(batch);
        assertThat(records.next()).isTrue();
        return records.value();
    }
}
