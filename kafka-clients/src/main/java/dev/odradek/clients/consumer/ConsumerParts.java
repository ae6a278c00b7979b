package dev.odradek.clients.consumer;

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
    final Subscription subscription;
    final MetadataWatch metadata;
    final Fetcher fetcher;
    final ClusterQueries queries;
    final Positions positions;
    final @Nullable GroupMember member;

    private final @Nullable Membership membership;
    private final OffsetLookup offsetLookup;
    private final boolean createMissing;

    ConsumerParts(ClientSettings settings) {
        List<Assignor> assignors = Assignor.configured(settings); // Can refuse, so it comes before the thread.
        String groupId = settings.find(ConsumerKeys.GROUP_ID).orElse(null);
        createMissing = settings.get(ConsumerKeys.ALLOW_AUTO_CREATE_TOPICS);
        links = new ClusterLinks(settings);
        subscription = new Subscription(settings.get(ConsumerKeys.EXCLUDE_INTERNAL_TOPICS));
        metadata = new MetadataWatch(links, settings, this::interest, this::onMetadata);
        fetcher = new Fetcher(settings, links, metadata, waiter);
        offsetLookup = new OffsetLookup(
                links, ConsumerKeys.isolationLevel(settings), settings.get(ConsumerKeys.ALLOW_AUTO_CREATE_TOPICS));
        queries = new ClusterQueries(links, offsetLookup, waiter, createMissing);
        Positions.Source reset = Positions.Source.valueOf(
                settings.get(ConsumerKeys.AUTO_OFFSET_RESET).toUpperCase(Locale.ROOT));
        positions = new Positions(groupId != null, reset, this::lookUpPositions);
        if (groupId == null) {
            membership = null;
            member = null;
        } else {
            CoordinatorLink coordinator = new CoordinatorLink(links, groupId);
            membership = new Membership(settings, links, coordinator, assignors, metadata, waiter);
            member = new GroupMember(settings, membership, new CommittedOffsets(links, coordinator), positions, waiter);
        }
    }

    GroupMember requireGroup() {
        if (member == null) {
            throw new InvalidGroupIdException("Subscribing and committed offsets need a group: set group.id");
        }
        return member;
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
    private Map<TopicPartition, CompletableFuture<Long>> lookUpPositions(
            Positions.Source source, List<TopicPartition> partitions) {
        Map<TopicPartition, CompletableFuture<Long>> results = source == Positions.Source.COMMITTED
                ? requireGroup().offsets().fetchEach(partitions)
                : offsetLookup.find(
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
