package dev.odradek.server.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.common.Uuid;
import dev.odradek.protocol.message.FetchRequest;
import dev.odradek.protocol.message.FetchResponse;
import dev.odradek.server.replication.Visibility;
import io.netty.channel.embedded.EmbeddedChannel;
import org.junit.jupiter.api.Test;

class CursorTest {
    @Test
    void aFollowerThatRepeatsItsOffsetIsToldTheHighWatermarkAgain() {
        Reader follower = new Reader(1, 1, Visibility.ALL, "", 12);
        Cursor cursor = new Cursor(
                new FetchSession(1, follower, new EmbeddedChannel().eventLoop(), false),
                new Cursor.Key("orders", Uuid.ZERO_UUID, 0),
                new FetchRequest.Partition().fetchOffset(5));
        FetchResponse.Partition answer = new FetchResponse.Partition().highWatermark(5);
        cursor.onTold(answer, 0);

        cursor.moveTo(new FetchRequest.Partition().fetchOffset(9));
        assertThat(cursor.wouldLearnFrom(answer)).isFalse();

        cursor.moveTo(new FetchRequest.Partition().fetchOffset(9).logStartOffset(3));
        assertThat(cursor.wouldLearnFrom(answer)).isTrue();
    }
}
