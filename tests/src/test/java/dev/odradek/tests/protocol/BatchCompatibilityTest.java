package dev.odradek.tests.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.common.header.Header;
import dev.odradek.record.BatchBuilder;
import dev.odradek.record.BatchValidator;
import dev.odradek.record.Compression;
import dev.odradek.record.RecordCursor;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.MutableRecordBatch;
import org.apache.kafka.common.record.SimpleRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random batches, written by each implementation and read by the other. */
class BatchCompatibilityTest {
    private static final BatchValidator.Rules LENIENT =
            new BatchValidator.Rules(Integer.MAX_VALUE, false, false, Long.MAX_VALUE, Long.MAX_VALUE);

    private final Random random = new Random(1);

    @ParameterizedTest
    @EnumSource
    void apacheReadsOurBatches(Compression compression) {
        for (int round = 0; round < 30; round++) {
            List<SimpleRecord> records = randomRecords();
            MutableRecordBatch batch = MemoryRecords.readableRecords(
                            ours(compression, records).nioBuffer())
                    .batches()
                    .iterator()
                    .next();
            batch.ensureValid();
            List<SimpleRecord> read = new ArrayList<>();
            batch.forEach(record -> read.add(new SimpleRecord(record)));
            assertThat(read).isEqualTo(records);
            assertThat(batch.compressionType().name).isEqualTo(compression.toString());
        }
    }

    @ParameterizedTest
    @EnumSource
    void weAcceptAndReadApachesBatches(Compression compression) {
        RecordCursor cursor = new RecordCursor();
        for (int round = 0; round < 30; round++) {
            List<SimpleRecord> records = randomRecords();
            ByteBuf bytes = theirs(compression, records);
            cursor.reset(BatchValidator.validate(bytes, LENIENT, 9, 1));
            List<SimpleRecord> read = new ArrayList<>();
            while (cursor.next()) {
                List<RecordHeader> headers = new ArrayList<>();
                cursor.forEachHeader((name, value) -> headers.add(new RecordHeader(name, value)));
                read.add(new SimpleRecord(
                        cursor.timestamp(), cursor.key(), cursor.value(), headers.toArray(RecordHeader[]::new)));
            }
            assertThat(read).isEqualTo(records);
            assertThat(bytes).as("the batch after validation").isEqualTo(theirs(compression, records));
        }
    }

    @Test
    void uncompressedBatchesAreTheSameBytes() {
        for (int round = 0; round < 30; round++) {
            List<SimpleRecord> records = randomRecords();
            assertThat(ours(Compression.NONE, records)).isEqualTo(theirs(Compression.NONE, records));
        }
    }

    private static ByteBuf ours(Compression compression, List<SimpleRecord> records) {
        BatchBuilder builder = new BatchBuilder(Unpooled.buffer(), compression);
        for (SimpleRecord record : records) {
            Header[] headers = Stream.of(record.headers())
                    .map(header -> new dev.odradek.common.header.internals.RecordHeader(header.key(), header.value()))
                    .toArray(Header[]::new);
            builder.append(record.timestamp(), arrayOf(record.key()), arrayOf(record.value()), headers);
        }
        return builder.close(2000, 3, 40).buffer();
    }

    private static ByteBuf theirs(Compression compression, List<SimpleRecord> records) {
        var codec = org.apache.kafka.common.compress.Compression.of(compression.toString())
                .build();
        return Unpooled.wrappedBuffer(
                MemoryRecords.withIdempotentRecords(codec, 2000, (short) 3, 40, records.toArray(SimpleRecord[]::new))
                        .buffer());
    }

    private static byte[] arrayOf(ByteBuffer bytes) {
        return bytes == null ? null : ByteBufUtil.getBytes(Unpooled.wrappedBuffer(bytes));
    }

    private List<SimpleRecord> randomRecords() {
        return Stream.generate(this::randomRecord)
                .limit(1 + random.nextInt(100))
                .toList();
    }

    private SimpleRecord randomRecord() {
        RecordHeader[] headers = new RecordHeader[random.nextInt(3)];
        Arrays.setAll(headers, i -> new RecordHeader("ключ😀".repeat(i), randomBytes(5)));
        return new SimpleRecord(random.nextLong(1L << random.nextInt(1, 62)), randomBytes(6), randomBytes(18), headers);
    }

    /** Null, incompressible or repetitive, in sizes up to several blocks of each codec. */
    private byte[] randomBytes(int maxBits) {
        byte[] bytes = new byte[random.nextInt(1 << random.nextInt(maxBits))];
        if (random.nextBoolean()) {
            random.nextBytes(bytes);
        }
        return random.nextInt(8) == 0 ? null : bytes;
    }
}
