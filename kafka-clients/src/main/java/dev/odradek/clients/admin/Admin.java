package dev.odradek.clients.admin;

import dev.odradek.common.TopicCollection;
import dev.odradek.common.config.ConfigResource;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Properties;

/**
 * Creates, changes and describes topics. Thread-safe. A call returns at once, is tried until its timeout, and reports
 * through futures, with one for each topic or resource.
 */
public interface Admin extends AutoCloseable {
    static Admin create(Properties settings) {
        return new KafkaAdminClient(settings);
    }

    static Admin create(Map<String, Object> settings) {
        return new KafkaAdminClient(settings);
    }

    default CreateTopicsResult createTopics(Collection<NewTopic> topics) {
        return createTopics(topics, new CreateTopicsOptions());
    }

    CreateTopicsResult createTopics(Collection<NewTopic> topics, CreateTopicsOptions options);

    default DeleteTopicsResult deleteTopics(Collection<String> topics) {
        return deleteTopics(topics, new DeleteTopicsOptions());
    }

    DeleteTopicsResult deleteTopics(Collection<String> topics, DeleteTopicsOptions options);

    default CreatePartitionsResult createPartitions(Map<String, NewPartitions> partitions) {
        return createPartitions(partitions, new CreatePartitionsOptions());
    }

    CreatePartitionsResult createPartitions(Map<String, NewPartitions> partitions, CreatePartitionsOptions options);

    default ListTopicsResult listTopics() {
        return listTopics(new ListTopicsOptions());
    }

    ListTopicsResult listTopics(ListTopicsOptions options);

    default DescribeTopicsResult describeTopics(Collection<String> names) {
        return describeTopics(names, new DescribeTopicsOptions());
    }

    default DescribeTopicsResult describeTopics(Collection<String> names, DescribeTopicsOptions options) {
        return describeTopics(TopicCollection.ofTopicNames(names), options);
    }

    default DescribeTopicsResult describeTopics(TopicCollection topics) {
        return describeTopics(topics, new DescribeTopicsOptions());
    }

    DescribeTopicsResult describeTopics(TopicCollection topics, DescribeTopicsOptions options);

    default DescribeConfigsResult describeConfigs(Collection<ConfigResource> resources) {
        return describeConfigs(resources, new DescribeConfigsOptions());
    }

    DescribeConfigsResult describeConfigs(Collection<ConfigResource> resources, DescribeConfigsOptions options);

    default DescribeClusterResult describeCluster() {
        return describeCluster(new DescribeClusterOptions());
    }

    DescribeClusterResult describeCluster(DescribeClusterOptions options);

    /** Waits for the calls under way, each of which ends by its own timeout. */
    @Override
    default void close() {
        close(Duration.ofMillis(Long.MAX_VALUE));
    }

    /** Calls that are still under way after {@code timeout} fail. */
    void close(Duration timeout);
}
