package dev.odradek.tests.benchmark.load;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Members of groups that commit rising offsets for their partitions, each commit after the one before.
 *
 * <p>Options: those of {@link Subject}, groups, members (in each group). Reading: commits.
 */
public final class Committers {
    private final Member member;
    private final Map<TopicPartition, OffsetAndMetadata> latest = new HashMap<>();
    private long offset;

    private Committers(Member member) {
        this.member = member;
        member.consumer.assignment().forEach(partition -> latest.put(partition, new OffsetAndMetadata(0)));
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        Marks.failOnAnyException();
        var arguments = new Arguments(args);
        List<Member> members =
                Member.ofGroups(Subject.of(arguments), arguments.number("groups"), arguments.number("members"));
        List<Committers> committers = members.stream().map(Committers::new).toList();
        var commits = new LongAdder();

        var crowd = new Crowd(committers, committer -> {
            committer.commitNext();
            commits.increment();
        });
        Marks.answer(Crowd.growthOf("commits", commits));
        crowd.stop();

        committers.forEach(Committers::readBack);
        Member.leave(members);
    }

    private void commitNext() {
        var next = new OffsetAndMetadata(++offset);
        latest.replaceAll((partition, before) -> next);
        member.consumer.commitSync(latest);
    }

    private void readBack() {
        Map<TopicPartition, OffsetAndMetadata> stored = member.consumer.committed(latest.keySet());
        if (!stored.equals(latest)) {
            Marks.fail("The group has " + stored + ", but " + latest + " was committed");
        }
    }
}
