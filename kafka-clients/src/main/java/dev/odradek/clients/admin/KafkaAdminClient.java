package dev.odradek.clients.admin;

import dev.odradek.clients.internal.ClientKeys;
import dev.odradek.clients.internal.ClientLoop;
import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.common.KafkaFuture;
import dev.odradek.common.TopicCollection;
import dev.odradek.common.config.ConfigResource;
import dev.odradek.config.SettingTable;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** The {@link Admin} that {@link Admin#create} returns. It gives each call its deadline and its result type. */
public final class KafkaAdminClient extends AdminClient {
    private static final SettingTable TABLE = ClientKeys.tableWith(ClientKeys.DEFAULT_API_TIMEOUT_MS);

    private final ClusterLinks links;
    private final ClientLoop loop;
    private final int defaultTimeoutMs;

    KafkaAdminClient(Map<?, ?> given) {
        ClientSettings settings = new ClientSettings("adminclient", TABLE, given);
        defaultTimeoutMs = settings.get(ClientKeys.DEFAULT_API_TIMEOUT_MS);
        links = new ClusterLinks(settings);
        loop = links.loop();
    }

    @Override
    public CreateTopicsResult createTopics(Collection<NewTopic> topics, CreateTopicsOptions options) {
        return new CreateTopicsResult(
                published(new TopicChanges(links, deadline(options)).create(topics, options.shouldValidateOnly())));
    }

    @Override
    public DeleteTopicsResult deleteTopics(Collection<String> topics, DeleteTopicsOptions options) {
        return new DeleteTopicsResult(published(new TopicChanges(links, deadline(options)).delete(topics)));
    }

    @Override
    public CreatePartitionsResult createPartitions(
            Map<String, NewPartitions> partitions, CreatePartitionsOptions options) {
        return new CreatePartitionsResult(published(
                new TopicChanges(links, deadline(options)).grow(Map.copyOf(partitions), options.validateOnly())));
    }

    @Override
    public ListTopicsResult listTopics(ListTopicsOptions options) {
        return new ListTopicsResult(
                new KafkaFuture<>(new TopicQueries(links, deadline(options)).list(options.shouldListInternal())));
    }

    @Override
    public DescribeTopicsResult describeTopics(TopicCollection topics, DescribeTopicsOptions options) {
        TopicQueries queries = new TopicQueries(links, deadline(options));
        if (topics instanceof TopicCollection.TopicIdCollection ids) {
            return new DescribeTopicsResult(Map.of(), published(queries.describeIds(ids.topicIds())));
        }
        Collection<String> names = ((TopicCollection.TopicNameCollection) topics).topicNames();
        return new DescribeTopicsResult(published(queries.describeNames(names)), Map.of());
    }

    @Override
    public DescribeConfigsResult describeConfigs(Collection<ConfigResource> resources, DescribeConfigsOptions options) {
        ConfigQuery query = new ConfigQuery(links, options.includeSynonyms(), options.includeDocumentation());
        return new DescribeConfigsResult(published(query.describe(resources, deadline(options))));
    }

    @Override
    public DescribeClusterResult describeCluster(DescribeClusterOptions options) {
        return new DescribeClusterResult(new KafkaFuture<>(
                loop.retry("describing the cluster", deadline(options), () -> links.lookUp(List.of(), false))));
    }

    @Override
    public void close(Duration timeout) {
        loop.awaitQuietly(loop.whenIdle(), Deadline.after(timeout));
        links.close();
    }

    private Deadline deadline(AbstractOptions<?> options) {
        return Deadline.after(Objects.requireNonNullElse(options.timeoutMs(), defaultTimeoutMs));
    }

    private static <K, V> Map<K, KafkaFuture<V>> published(Map<K, CompletableFuture<V>> results) {
        Map<K, KafkaFuture<V>> futures = new LinkedHashMap<>();
        results.forEach((key, result) -> futures.put(key, new KafkaFuture<>(result)));
        return Collections.unmodifiableMap(futures);
    }
}
