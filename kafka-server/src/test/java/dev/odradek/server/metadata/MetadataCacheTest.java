package dev.odradek.server.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.common.Uuid;
import dev.odradek.protocol.message.UpdateMetadataRequest;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class MetadataCacheTest {
    private static final Uuid FIRST = new Uuid(1, 1);
    private static final Uuid SECOND = new Uuid(2, 2);

    private final MetadataCache cache = new MetadataCache();

    private static UpdateMetadataRequest update(String topic, Uuid id, int leader, int... partitions) {
        return new UpdateMetadataRequest()
                .topicStates(List.of(new UpdateMetadataRequest.Topic()
                        .topicName(topic)
                        .topicId(id)
                        .partitionStates(Arrays.stream(partitions)
                                .mapToObj(index -> new UpdateMetadataRequest.Partition()
                                        .partitionIndex(index)
                                        .leader(leader))
                                .toList())));
    }

    @Test
    void anUpdateKeepsWhatItDoesNotMentionAndLeavesEarlierViewsAlone() {
        cache.update(update("orders", FIRST, 0, 0));
        ClusterView before = cache.view();
        cache.update(update("orders", FIRST, 0, 1));
        assertThat(cache.view().topicsById().get(FIRST).partitions()).containsOnlyKeys(0, 1);
        assertThat(before.topics().get("orders").partitions()).containsOnlyKeys(0);
    }

    @Test
    void aTopicGoesWithItsLastPartition() {
        cache.update(update("orders", FIRST, 0, 0, 1));
        cache.update(update("orders", FIRST, LeaderAndIsr.DELETING, 0, 1));
        assertThat(cache.view().topics()).isEmpty();
        assertThat(cache.view().topicsById()).isEmpty();
    }

    @Test
    void aNewIdUnderAnOldNameInheritsNothing() {
        cache.update(update("orders", FIRST, 0, 0, 1));
        cache.update(update("orders", SECOND, 0, 0));
        assertThat(cache.view().topicsById()).containsOnlyKeys(SECOND);
        assertThat(cache.view().topics().get("orders").partitions()).containsOnlyKeys(0);
    }

    @Test
    void aFullUpdateDropsWhatItOmits() {
        cache.update(update("old", FIRST, 0, 0));
        cache.update(update("orders", SECOND, 0, 0).type(MetadataCache.FULL_UPDATE));
        assertThat(cache.view().topics()).containsOnlyKeys("orders");
    }

    @Test
    void aWaiterGetsTheFirstViewThatSuitsIt() {
        var waiter = cache.when(view -> view.topics().containsKey("orders"), 60_000);
        cache.update(update("other", SECOND, 0, 0));
        assertThat(waiter).isNotDone();
        cache.update(update("orders", FIRST, 0, 0));
        assertThat(waiter).isCompletedWithValue(cache.view());
    }
}
