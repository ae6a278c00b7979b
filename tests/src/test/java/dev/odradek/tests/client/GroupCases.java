package dev.odradek.tests.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.clients.admin.NewTopic;
import dev.odradek.clients.consumer.CommitFailedException;
import dev.odradek.clients.consumer.Consumer;
import dev.odradek.clients.consumer.ConsumerRebalanceListener;
import dev.odradek.clients.consumer.OffsetAndMetadata;
import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.FencedInstanceIdException;
import dev.odradek.tests.harness.Cluster;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

abstract class GroupCases extends Cases {
    private static final String STRATEGY = "partition.assignment.strategy";

    GroupCases(Cluster cluster) {
        super(cluster);
    }

    @Test
    void aGroupResumesExactlyWhereItStopped() {
        createTopic(3);
        List<String> sent = IntStream.range(0, 1000).mapToObj(Integer::toString).toList();
        try (var producer = producer("batch.size", 500)) {
            sent.forEach(value -> producer.send(new ProducerRecord<>(topic, value)));
        }

        List<String> read = new ArrayList<>();
        for (int goal : List.of(250, sent.size())) {
            try (var consumer = member("max.poll.records", 100)) {
                read.addAll(values(goal - read.size(), consumer));
            }
        }

        assertThat(read).containsExactlyInAnyOrderElementsOf(sent);
    }

    @Test
    void commitsAreAutomaticSynchronousOrAsynchronous() {
        createTopic(1);
        write(first, "a", "b", "c");
        var consumer = member("enable.auto.commit", false, "max.poll.records", 1);
        Set<TopicPartition> partitions = Set.of(first);

        values(1, consumer);
        assertThat(consumer.committed(partitions).get(first)).isNull();
        consumer.commitSync();
        assertThat(consumer.committed(partitions).get(first).offset()).isOne();

        var outcome = new CompletableFuture<Optional<Exception>>();
        var noted = Map.of(first, new OffsetAndMetadata(2, "note"));
        consumer.pause(partitions);
        consumer.commitAsync(noted, (offsets, failure) -> outcome.complete(Optional.ofNullable(failure)));
        pollUntil("the callback", outcome::isDone, consumer);
        assertThat(outcome.join()).isEmpty();
        assertThat(consumer.committed(partitions)).isEqualTo(noted);
        consumer.close();

        var automatic = member("auto.commit.interval.ms", 20);
        assertThat(values(1, automatic)).containsExactly("c");
        pollUntil("a commit", () -> automatic.committed(partitions).get(first).offset() == 3, automatic);
    }

    @Test
    void aPatternFindsATopicThatIsCreatedLater() {
        createTopic(1);
        write(first, "early");
        var consumer = consumer("group.id", topic, "metadata.max.age.ms", 100);
        consumer.subscribe(Pattern.compile(topic + "(-late)?"));
        assertThat(values(1, consumer)).containsExactly("early");

        create(new NewTopic(topic + "-late", 1, (short) 1));
        write(new TopicPartition(topic + "-late", 0), "late");

        assertThat(values(1, consumer)).containsExactly("late");
    }

    @ParameterizedTest
    @CsvSource({"RangeAssignor, 4", "RoundRobinAssignor, 4", "StickyAssignor, 4", "CooperativeStickyAssignor, 2"})
    void sharesAGroupWithApachesConsumerAndTakesOverWhenItLeaves(String assignor, int revokedAtTheJoin) {
        createTopic(4);
        String strategy = "org.apache.kafka.clients.consumer." + assignor;
        Events events = new Events();
        var ours = listening(events, STRATEGY, strategy);
        pollUntil("all partitions", () -> ours.assignment().size() == 4, ours);

        try (var theirs = cluster.clients()
                .consumer(Map.of(
                        "group.id", topic, STRATEGY, strategy, "heartbeat.interval.ms", 50, "fetch.max.wait.ms", 20))) {
            theirs.subscribe(List.of(topic));
            pollUntil(
                    "two partitions each",
                    () -> {
                        theirs.poll(POLL);
                        return ours.assignment().size() == 2
                                && theirs.assignment().size() == 2;
                    },
                    ours);

            assertThat(Stream.concat(ours.assignment().stream(), theirs.assignment().stream())
                            .map(Object::toString))
                    .doesNotHaveDuplicates();
            // The first join may come before the broker that was asked has heard of the topic.
            events.heard.removeIf("assigned 0"::equals);
            assertThat(events.heard).startsWith("assigned 4", "revoked " + revokedAtTheJoin);
        }
        pollUntil("all partitions again", () -> ours.assignment().size() == 4, ours);
    }

    @Test
    void aStaticMemberReturnsWithoutARebalanceAndFencesItsTwin() {
        createTopic(2);
        Events events = new Events();
        var staying = listening(events, "group.instance.id", "staying");
        var leaving = member("group.instance.id", "moving");
        pollUntil(
                "one partition each",
                () -> staying.assignment().size() == 1 && leaving.assignment().size() == 1,
                staying,
                leaving);
        Set<TopicPartition> held = Set.copyOf(leaving.assignment());
        events.heard.clear();

        leaving.close();
        var returned = member("group.instance.id", "moving");
        pollUntil("its old partition", () -> returned.assignment().equals(held), staying, returned);
        var twin = member("group.instance.id", "moving");
        pollUntil("the same partition", () -> twin.assignment().equals(held), staying, twin);

        assertThatThrownBy(() -> pollOn(returned)).isInstanceOf(FencedInstanceIdException.class);
        assertThat(events.heard).isEmpty();
    }

    @Test
    void heartbeatsGoOnBetweenPollsUntilThePollIntervalIsOver() throws InterruptedException {
        createTopic(1);
        write(first, "a");
        Events events = new Events();
        var slow = listening(
                events, "session.timeout.ms", 1500, "max.poll.interval.ms", 3000, "enable.auto.commit", false);
        values(1, slow);

        Thread.sleep(1700);
        slow.commitSync();
        var other = member();
        pollUntil("the slow member's partition", () -> other.assignment().contains(first), other);

        assertThatThrownBy(slow::commitSync).isInstanceOf(CommitFailedException.class);
        pollUntil("the loss", () -> events.heard.size() > 1, slow);
        assertThat(events.heard).startsWith("assigned 1", "lost 1");
    }

    private Consumer<String, String> listening(Events events, Object... pairs) {
        var consumer = member(pairs);
        consumer.subscribe(List.of(topic), events);
        return consumer;
    }

    private static final class Events implements ConsumerRebalanceListener {
        final List<String> heard = new ArrayList<>();

        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            heard.add("assigned " + partitions.size());
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            heard.add("revoked " + partitions.size());
        }

        @Override
        public void onPartitionsLost(Collection<TopicPartition> partitions) {
            heard.add("lost " + partitions.size());
        }
    }
}
