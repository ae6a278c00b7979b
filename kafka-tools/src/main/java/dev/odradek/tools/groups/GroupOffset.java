package dev.odradek.tools.groups;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.ConsumerGroupDescription;
import dev.odradek.clients.admin.MemberDescription;
import dev.odradek.clients.admin.OffsetSpec;
import dev.odradek.common.TopicPartition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** How far a group has come in one partition, and who reads it. Null stands for what is not known or not there. */
record GroupOffset(
        String topic,
        int partition,
        @Nullable Long currentOffset,
        @Nullable Long logEndOffset,
        @Nullable Long lag,
        @Nullable String consumerId,
        @Nullable String host,
        @Nullable String clientId) {

    /** One for each partition that has an offset or a reader, in order. */
    static List<GroupOffset> readAll(Admin admin, ConsumerGroupDescription group)
            throws ExecutionException, InterruptedException {
        Partitions partitions = new Partitions(admin);
        Map<TopicPartition, Long> committed = partitions.committed(group.groupId());
        Map<TopicPartition, MemberDescription> readers = new HashMap<>();
        group.members().forEach(member -> member.assignment().topicPartitions().forEach(id -> readers.put(id, member)));
        Set<TopicPartition> all = new TreeSet<>(Partitions.ORDER);
        all.addAll(committed.keySet());
        all.addAll(readers.keySet());

        Map<TopicPartition, Boolean> led = partitions.led(Partitions.topicsOf(all));
        Map<TopicPartition, Long> ends = partitions.offsets(
                all.stream().filter(id -> led.getOrDefault(id, false)).toList(), OffsetSpec.latest());
        return all.stream()
                .map(id -> of(id, committed.get(id), ends.get(id), readers.get(id)))
                .toList();
    }

    private static GroupOffset of(
            TopicPartition id, @Nullable Long current, @Nullable Long end, @Nullable MemberDescription reader) {
        return new GroupOffset(
                id.topic(),
                id.partition(),
                current,
                end,
                current == null || end == null ? null : end - current,
                reader == null ? null : reader.consumerId(),
                reader == null ? null : reader.host(),
                reader == null ? null : reader.clientId());
    }
}
