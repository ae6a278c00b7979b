package dev.odradek.clients.consumer;

import dev.odradek.clients.consumer.CloseOptions.GroupMembershipOperation;
import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.clients.internal.ClusterLayout;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.CoordinatorLink;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.MetadataWatch;
import dev.odradek.clients.internal.OffsetLookup;
import dev.odradek.clients.internal.TopicLayout;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.InvalidGroupIdException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Builds the parts of a consumer, and passes fresh metadata to those that live on the loop. */
final class ConsumerParts {
    final Waiter waiter = new Waiter();
    final ClusterLinks links;
    final Selection subscription;
    final MetadataWatch metadata;
    final Fetcher fetcher;
    final ClusterQueries queries;
    final Positions positions;
    final ConsumerMetrics metrics;
    final @Nullable GroupMember member;

    private final @Nullable Membership membership;
    private final OffsetLookup offsetLookup;
    private final boolean createMissing;

    ConsumerParts(ClientSettings settings, Interceptors<?, ?> interceptors) {
        Assignors assignors = new Assignors(settings); // Can refuse, so it comes before the thread.
        String groupId = settings.find(ConsumerKeys.GROUP_ID).orElse(null);
        createMissing = settings.get(ConsumerKeys.ALLOW_AUTO_CREATE_TOPICS);
        links = new ClusterLinks(settings);
        subscription = new Selection(settings.get(ConsumerKeys.EXCLUDE_INTERNAL_TOPICS));
        metadata = new MetadataWatch(links, settings, this::interest, this::onMetadata);
        metadata.onRefused(waiter::signal);
        offsetLookup = new OffsetLookup(links, ConsumerKeys.isolationLevel(settings), createMissing);
        queries = new ClusterQueries(links, offsetLookup, waiter, createMissing);
        Positions.Source reset = Positions.Source.valueOf(
                settings.get(ConsumerKeys.AUTO_OFFSET_RESET).toUpperCase(Locale.ROOT));
        positions = new Positions(groupId != null, reset, this::lookUpPositions);
        metrics = new ConsumerMetrics(settings, positions::assignedCount);
        fetcher = new Fetcher(settings, links, metadata, waiter, metrics);
        if (groupId == null) {
            membership = null;
            member = null;
        } else {
            CoordinatorLink coordinator = new CoordinatorLink(links, groupId);
            membership = new Membership(settings, links, coordinator, assignors, metadata, waiter);
            CommittedOffsets store = new CommittedOffsets(
                    links,
                    coordinator,
                    settings.find(ConsumerKeys.GROUP_INSTANCE_ID).orElse(null));
            Commits commits = new Commits(settings, store, positions, waiter, offsets -> {
                metrics.onCommit();
                interceptors.onCommit(offsets);
            });
            member = new GroupMember(membership, assignors, commits, positions, metrics);
        }
    }

    GroupMember requireGroup() {
        if (member == null) {
            throw new InvalidGroupIdException("Subscribing and committed offsets need a group: set group.id");
        }
        return member;
    }

    /** Commits what is due and leaves the group, as far as the time allows. */
    void leaveGroup(GroupMembershipOperation operation, Deadline deadline) {
        if (member == null) {
            return;
        }
        java.util.function.Consumer<CompletableFuture<?>> await =
                work -> links.loop().awaitQuietly(work, deadline);
        try {
            member.awaitGenerationToCommitIn(await);
            member.commits().autoCommitAndWait(deadline);
            await.accept(member.commits().whenSettled());
            member.commits().runCallbacks();
        } finally {
            member.leave(operation, await);
        }
    }

    private MetadataWatch.Interest interest() {
        Set<String> asked = subscription.interest();
        if (asked == null) {
            return new MetadataWatch.Interest(null, false);
        }
        Set<String> topics = new HashSet<>(asked);
        topics.addAll(fetcher.topics());
        if (membership != null) {
            topics.addAll(membership.ledTopics());
        }
        return new MetadataWatch.Interest(topics, createMissing);
    }

    private void onMetadata() {
        ClusterLayout layout = metadata.layout();
        if (!layout.topics().values().stream().allMatch(TopicLayout::exists)) {
            metadata.refresh();
        }
        if (membership != null) {
            membership.onMetadata(layout);
        }
        fetcher.fetch();
        waiter.signal();
    }

    /** These go on until they succeed, or until the partition is sought or taken away, which cancels its result. */
    private Map<TopicPartition, CompletableFuture<OffsetLookup.Found>> lookUpPositions(
            Positions.Source source, List<TopicPartition> partitions) {
        Map<TopicPartition, CompletableFuture<OffsetLookup.Found>> results = source == Positions.Source.COMMITTED
                ? requireGroup().commits().store().fetchEach(partitions)
                : offsetLookup.findEnds(
                        partitions,
                        source == Positions.Source.EARLIEST ? OffsetLookup.End.BEGINNING : OffsetLookup.End.LATEST,
                        Deadline.never());
        // Through the loop's queue, so that the partitions of one answer start in one fetch.
        results.values()
                .forEach(result ->
                        result.whenComplete((offset, failure) -> links.loop().execute(waiter::signal)));
        return results;
    }
}
