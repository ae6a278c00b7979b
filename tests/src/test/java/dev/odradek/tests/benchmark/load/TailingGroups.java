package dev.odradek.tests.benchmark.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Writes a topic at a fixed rate while groups of one consumer each read its end. Every group must get every record.
 *
 * <p>Options: those of {@link Subject}, groups, bytes, rate (records a second). Reading: delivered (in all groups).
 */
public final class TailingGroups {
    private static final Duration POLL = Duration.ofMillis(500);

    private record Reader(Member member, LongAdder received) {}

    private TailingGroups() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Marks.failOnAnyException();
        var arguments = new Arguments(args);
        var subject = Subject.of(arguments);
        List<Member> members = Member.ofGroups(subject, arguments.number("groups"), 1);
        List<Reader> readers = members.stream()
                .map(member -> new Reader(member, new LongAdder()))
                .toList();
        var delivered = new LongAdder();
        var reading = new Crowd(readers, reader -> {
            int count = reader.member.consumer.poll(POLL).count();
            reader.received.add(count);
            delivered.add(count);
        });

        long written = writeWhileWatched(subject, delivered);

        Crowd.await(
                "every group has all " + written + " records",
                () -> readers.stream().allMatch(reader -> reader.received.sum() == written));
        reading.stop();
        Member.leave(members);
    }

    private static long writeWhileWatched(Subject subject, LongAdder delivered)
            throws IOException, InterruptedException {
        byte[][] values = Values.ofSize(subject.arguments().number("bytes"));
        long gapNs = SECONDS.toNanos(1) / subject.arguments().number("rate");
        var sent = new LongAdder();
        var acknowledged = new LongAdder();
        Callback count = Crowd.countingIn(acknowledged);
        try (var producer = subject.producer()) {
            producer.partitionsFor(subject.topic());
            long startNs = System.nanoTime();
            var writing = new Crowd(List.of(producer), writer -> {
                for (long due = (System.nanoTime() - startNs) / gapNs; sent.sum() < due; sent.increment()) {
                    writer.send(new ProducerRecord<>(subject.topic(), values[sent.intValue() % values.length]), count);
                }
                LockSupport.parkNanos(MILLISECONDS.toNanos(1));
            });
            Marks.answer(Crowd.growthOf("delivered", delivered));
            writing.stop();
        }
        return acknowledged.sum();
    }
}
