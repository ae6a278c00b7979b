package dev.odradek.tests.benchmark.load;

import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;

/**
 * Rebalances one group, each time as soon as the last has ended. All members begin at once, since they would otherwise
 * hear of it with their next heartbeat, seconds later. Each commits its offsets, joins, and gets its assignment and the
 * offsets to resume at. Then every partition must have one owner, all in the next generation.
 *
 * <p>Options: those of {@link Subject}, members. Reading: rebalances.
 */
public final class Rebalances extends Phaser {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Subject subject;
    private final List<Member> members;
    private final LongAdder rebalances = new LongAdder();
    private int generation;
    private volatile boolean enough;

    private Rebalances(Subject subject, List<Member> members) {
        super(members.size());
        this.subject = subject;
        this.members = members;
        generation = members.get(0).consumer.groupMetadata().generationId();
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Marks.failOnAnyException();
        var arguments = new Arguments(args);
        var subject = Subject.of(arguments);
        List<Member> members = Member.ofGroups(subject, 1, arguments.number("members"));
        new Rebalances(subject, members).runWhileWatched();
        Member.leave(members);
    }

    private void runWhileWatched() throws IOException, InterruptedException {
        members.forEach(member -> member.consumer.subscribe(List.of(subject.topic()), new Resumption(member.consumer)));
        var crowd = new Crowd(members, member -> {
            while (!isTerminated()) {
                rejoin(member.consumer);
                arriveAndAwaitAdvance();
            }
        });
        Marks.answer(Crowd.growthOf("rebalances", rebalances));
        enough = true;
        crowd.stop();
    }

    private static void rejoin(KafkaConsumer<byte[], byte[]> consumer) {
        consumer.enforceRebalance();
        try {
            consumer.poll(PATIENCE);
            Marks.fail("A member got no assignment in " + PATIENCE);
        } catch (WakeupException assigned) {
            // The only way to end a poll that finds no records.
        }
    }

    /** Runs between two rebalances, while no member's thread does. */
    @Override
    protected boolean onAdvance(int phase, int parties) {
        generation++;
        List<TopicPartition> owned = members.stream()
                .flatMap(member -> member.consumer.assignment().stream())
                .toList();
        if (owned.size() != subject.partitions().size() || !Set.copyOf(owned).containsAll(subject.partitions())) {
            Marks.fail("The members own " + owned);
        }
        if (!members.stream().allMatch(member -> member.consumer.groupMetadata().generationId() == generation)) {
            Marks.fail("Not all members are in generation " + generation);
        }
        rebalances.increment();
        return enough;
    }

    /** Stops a member where it would begin to fetch. */
    private record Resumption(KafkaConsumer<byte[], byte[]> consumer) implements ConsumerRebalanceListener {
        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            consumer.committed(Set.copyOf(partitions))
                    .forEach((partition, committed) -> consumer.seek(partition, committed.offset()));
            consumer.pause(partitions);
            consumer.wakeup();
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}
    }
}
