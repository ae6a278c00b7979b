package dev.odradek.tests.benchmark.load;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** A consumer in a group. One thread at a time uses it, but any may ask what it owns. */
final class Member {
    private static final Duration POLL = Duration.ofMillis(200);

    final KafkaConsumer<byte[], byte[]> consumer;
    private volatile Set<TopicPartition> owned = Set.of();

    private Member(Subject subject, int group) {
        consumer = subject.consumerIn(group);
        consumer.subscribe(List.of(subject.topic()));
    }

    /** The members of all groups, once each has its share of the partitions and knows where to read them. */
    static List<Member> ofGroups(Subject subject, int groups, int size) throws InterruptedException {
        List<Member> members = new ArrayList<>();
        for (int i = 0; i < groups * size; i++) {
            members.add(new Member(subject, i / size));
        }
        var joining = new Crowd(members, Member::pollToJoin);
        int share = subject.partitions().size() / size;
        Crowd.await("each member has its share", () -> members.stream().allMatch(it -> it.owned.size() == share));
        joining.stop();
        return members;
    }

    private void pollToJoin() {
        consumer.poll(POLL);
        consumer.assignment().forEach(consumer::position);
        owned = consumer.assignment();
    }

    /** So that no session is left to run out during a later row. */
    static void leave(List<Member> members) throws InterruptedException {
        List<Thread> threads = members.stream()
                .map(member -> new Thread(member.consumer::close))
                .toList();
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
    }
}
