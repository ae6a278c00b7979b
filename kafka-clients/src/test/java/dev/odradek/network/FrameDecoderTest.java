package dev.odradek.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.protocol.MalformedMessageException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FrameDecoderTest {
    private final EmbeddedChannel channel = new EmbeddedChannel(new FrameDecoder(1000));

    private List<byte[]> frames() {
        List<byte[]> frames = new ArrayList<>();
        for (ByteBuf frame = channel.readInbound(); frame != null; frame = channel.readInbound()) {
            frames.add(ByteBufUtil.getBytes(frame));
            frame.release();
        }
        return frames;
    }

    @Test
    void yieldsTheSameFramesHoweverTheStreamIsCut() {
        Random random = new Random(1);
        List<byte[]> sent = new ArrayList<>();
        ByteBuf stream = Unpooled.buffer();
        for (int i = 0; i < 200; i++) {
            byte[] frame = new byte[i == 0 ? 1000 : 1 + random.nextInt(1000)];
            random.nextBytes(frame);
            sent.add(frame);
            stream.writeInt(frame.length).writeBytes(frame);
        }
        while (stream.isReadable()) {
            int size = 1 + random.nextInt(random.nextBoolean() ? 3 : 1500);
            channel.writeInbound(stream.readRetainedSlice(Math.min(size, stream.readableBytes())));
        }

        assertThat(frames()).containsExactlyElementsOf(sent);
        assertThat(stream.refCnt()).isOne();
    }

    @Test
    void aFrameThatIsReadInPlaceGrowsAndEndsAtItsLength() {
        byte[] sent = new byte[5 << 20];
        new Random(1).nextBytes(sent);
        FrameDecoder decoder = channel.pipeline().get(FrameDecoder.class);
        decoder.limit(1, sent.length);
        ByteBuf rest = Unpooled.wrappedBuffer(sent);

        channel.writeInbound(Unpooled.buffer().writeInt(sent.length).writeBytes(rest, 10));
        for (ByteBuf lent = decoder.lendUnfinished(); lent != null; lent = decoder.lendUnfinished()) {
            channel.writeInbound(lent.writeBytes(rest, Math.min(lent.writableBytes(), 700_000)));
        }
        channel.writeInbound(Unpooled.buffer().writeInt(1).writeByte(9));

        assertThat(frames()).containsExactly(sent, new byte[] {9});
        assertThat(decoder.bytesRead()).isEqualTo(sent.length + 9);
    }

    @Test
    void anUnfinishedFrameIsFreedAsTheChannelClosesAndNotAtTheEndOfTheLoopsPass() {
        channel.writeInbound(Unpooled.buffer().writeInt(1000).writeZero(500));
        ByteBuf unfinished = channel.pipeline().get(FrameDecoder.class).unfinished();
        List<Integer> referencesAtClose = new ArrayList<>();
        channel.closeFuture().addListener(closed -> referencesAtClose.add(unfinished.refCnt()));

        channel.close();

        assertThat(referencesAtClose).containsExactly(0);
    }

    @Test
    void refusesAnOversizedFrameAndAllThatFollows() {
        assertThatThrownBy(() -> channel.writeInbound(Unpooled.buffer().writeInt(1001)))
                .isInstanceOf(MalformedMessageException.class)
                .hasMessageContaining("1001");

        channel.writeInbound(Unpooled.buffer().writeInt(1).writeByte(9));
        assertThat(frames()).isEmpty();
    }

    @Test
    void refusesANegativeLength() {
        assertThatThrownBy(() -> channel.writeInbound(Unpooled.buffer().writeInt(-1)))
                .isInstanceOf(MalformedMessageException.class);
    }
}
