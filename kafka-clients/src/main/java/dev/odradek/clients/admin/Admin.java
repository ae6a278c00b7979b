package dev.odradek.clients.admin;

import dev.odradek.clients.consumer.OffsetAndMetadata;
import dev.odradek.common.ElectionType;
import dev.odradek.common.TopicCollection;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.TopicPartitionReplica;
import dev.odradek.common.acl.AclBinding;
import dev.odradek.common.acl.AclBindingFilter;
import dev.odradek.common.config.ConfigResource;
import dev.odradek.common.quota.ClientQuotaAlteration;
import dev.odradek.common.quota.ClientQuotaFilter;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Manages topics, groups and transactions. Thread-safe. A call returns at once, is tried until its timeout, and reports
 * through futures, with one for each topic, group or partition.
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

    default DeleteTopicsResult deleteTopics(Collection<String> topics, DeleteTopicsOptions options) {
        return deleteTopics(TopicCollection.ofTopicNames(topics), options);
    }

    default DeleteTopicsResult deleteTopics(TopicCollection topics) {
        return deleteTopics(topics, new DeleteTopicsOptions());
    }

    DeleteTopicsResult deleteTopics(TopicCollection topics, DeleteTopicsOptions options);

    default CreatePartitionsResult createPartitions(Map<String, NewPartitions> partitions) {
        return createPartitions(partitions, new CreatePartitionsOptions());
    }

    CreatePartitionsResult createPartitions(Map<String, NewPartitions> partitions, CreatePartitionsOptions options);

    default AlterPartitionReassignmentsResult alterPartitionReassignments(
            Map<TopicPartition, Optional<NewPartitionReassignment>> reassignments) {
        return alterPartitionReassignments(reassignments, new AlterPartitionReassignmentsOptions());
    }

    /** Starts moves, each in place of any that its partition has under way. An empty value cancels a move. */
    AlterPartitionReassignmentsResult alterPartitionReassignments(
            Map<TopicPartition, Optional<NewPartitionReassignment>> reassignments,
            AlterPartitionReassignmentsOptions options);

    default ListPartitionReassignmentsResult listPartitionReassignments() {
        return listPartitionReassignments(new ListPartitionReassignmentsOptions());
    }

    default ListPartitionReassignmentsResult listPartitionReassignments(ListPartitionReassignmentsOptions options) {
        return listPartitionReassignments(Optional.empty(), options);
    }

    default ListPartitionReassignmentsResult listPartitionReassignments(Set<TopicPartition> partitions) {
        return listPartitionReassignments(partitions, new ListPartitionReassignmentsOptions());
    }

    default ListPartitionReassignmentsResult listPartitionReassignments(
            Set<TopicPartition> partitions, ListPartitionReassignmentsOptions options) {
        return listPartitionReassignments(Optional.of(partitions), options);
    }

    ListPartitionReassignmentsResult listPartitionReassignments(
            Optional<Set<TopicPartition>> partitions, ListPartitionReassignmentsOptions options);

    default ElectLeadersResult electLeaders(ElectionType type, @Nullable Set<TopicPartition> partitions) {
        return electLeaders(type, partitions, new ElectLeadersOptions());
    }

    /** Null stands for all partitions, and then the result leaves out those that needed no election. */
    ElectLeadersResult electLeaders(
            ElectionType type, @Nullable Set<TopicPartition> partitions, ElectLeadersOptions options);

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

    default DescribeAclsResult describeAcls(AclBindingFilter filter) {
        return describeAcls(filter, new DescribeAclsOptions());
    }

    DescribeAclsResult describeAcls(AclBindingFilter filter, DescribeAclsOptions options);

    default CreateAclsResult createAcls(Collection<AclBinding> acls) {
        return createAcls(acls, new CreateAclsOptions());
    }

    CreateAclsResult createAcls(Collection<AclBinding> acls, CreateAclsOptions options);

    default DeleteAclsResult deleteAcls(Collection<AclBindingFilter> filters) {
        return deleteAcls(filters, new DeleteAclsOptions());
    }

    DeleteAclsResult deleteAcls(Collection<AclBindingFilter> filters, DeleteAclsOptions options);

    default DescribeClientQuotasResult describeClientQuotas(ClientQuotaFilter filter) {
        return describeClientQuotas(filter, new DescribeClientQuotasOptions());
    }

    DescribeClientQuotasResult describeClientQuotas(ClientQuotaFilter filter, DescribeClientQuotasOptions options);

    default AlterClientQuotasResult alterClientQuotas(Collection<ClientQuotaAlteration> entries) {
        return alterClientQuotas(entries, new AlterClientQuotasOptions());
    }

    AlterClientQuotasResult alterClientQuotas(
            Collection<ClientQuotaAlteration> entries, AlterClientQuotasOptions options);

    default DescribeUserScramCredentialsResult describeUserScramCredentials() {
        return describeUserScramCredentials(null);
    }

    default DescribeUserScramCredentialsResult describeUserScramCredentials(@Nullable List<String> users) {
        return describeUserScramCredentials(users, new DescribeUserScramCredentialsOptions());
    }

    /** With null or an empty list, of all users. */
    DescribeUserScramCredentialsResult describeUserScramCredentials(
            @Nullable List<String> users, DescribeUserScramCredentialsOptions options);

    default AlterUserScramCredentialsResult alterUserScramCredentials(List<UserScramCredentialAlteration> alterations) {
        return alterUserScramCredentials(alterations, new AlterUserScramCredentialsOptions());
    }

    AlterUserScramCredentialsResult alterUserScramCredentials(
            List<UserScramCredentialAlteration> alterations, AlterUserScramCredentialsOptions options);

    default AlterConfigsResult alterConfigs(Map<ConfigResource, Config> configs) {
        return alterConfigs(configs, new AlterConfigsOptions());
    }

    /** Replaces all of a resource's overrides: those that are left out are removed. */
    AlterConfigsResult alterConfigs(Map<ConfigResource, Config> configs, AlterConfigsOptions options);

    default AlterConfigsResult incrementalAlterConfigs(Map<ConfigResource, Collection<AlterConfigOp>> changes) {
        return incrementalAlterConfigs(changes, new AlterConfigsOptions());
    }

    /** The changes to one resource are made together or not at all. */
    AlterConfigsResult incrementalAlterConfigs(
            Map<ConfigResource, Collection<AlterConfigOp>> changes, AlterConfigsOptions options);

    default DescribeFeaturesResult describeFeatures() {
        return describeFeatures(new DescribeFeaturesOptions());
    }

    DescribeFeaturesResult describeFeatures(DescribeFeaturesOptions options);

    UpdateFeaturesResult updateFeatures(Map<String, FeatureUpdate> updates, UpdateFeaturesOptions options);

    default DescribeClusterResult describeCluster() {
        return describeCluster(new DescribeClusterOptions());
    }

    DescribeClusterResult describeCluster(DescribeClusterOptions options);

    default DescribeLogDirsResult describeLogDirs(Collection<Integer> brokerIds) {
        return describeLogDirs(brokerIds, new DescribeLogDirsOptions());
    }

    DescribeLogDirsResult describeLogDirs(Collection<Integer> brokerIds, DescribeLogDirsOptions options);

    default DescribeReplicaLogDirsResult describeReplicaLogDirs(Collection<TopicPartitionReplica> replicas) {
        return describeReplicaLogDirs(replicas, new DescribeReplicaLogDirsOptions());
    }

    DescribeReplicaLogDirsResult describeReplicaLogDirs(
            Collection<TopicPartitionReplica> replicas, DescribeReplicaLogDirsOptions options);

    default AlterReplicaLogDirsResult alterReplicaLogDirs(Map<TopicPartitionReplica, String> logDirs) {
        return alterReplicaLogDirs(logDirs, new AlterReplicaLogDirsOptions());
    }

    /**
     * Begins to move replicas to other directories of their brokers. Naming a replica's present directory cancels its
     * move. One that its broker lacks fails with ReplicaNotAvailableException, and will be created in that directory.
     */
    AlterReplicaLogDirsResult alterReplicaLogDirs(
            Map<TopicPartitionReplica, String> logDirs, AlterReplicaLogDirsOptions options);

    default ListConsumerGroupsResult listConsumerGroups() {
        return listConsumerGroups(new ListConsumerGroupsOptions());
    }

    /** Groups that are not of consumers, such as those of Kafka Connect, are left out. */
    ListConsumerGroupsResult listConsumerGroups(ListConsumerGroupsOptions options);

    default DescribeConsumerGroupsResult describeConsumerGroups(Collection<String> groupIds) {
        return describeConsumerGroups(groupIds, new DescribeConsumerGroupsOptions());
    }

    DescribeConsumerGroupsResult describeConsumerGroups(
            Collection<String> groupIds, DescribeConsumerGroupsOptions options);

    default DeleteConsumerGroupsResult deleteConsumerGroups(Collection<String> groupIds) {
        return deleteConsumerGroups(groupIds, new DeleteConsumerGroupsOptions());
    }

    /** Deletes groups that have no members, with their offsets. */
    DeleteConsumerGroupsResult deleteConsumerGroups(Collection<String> groupIds, DeleteConsumerGroupsOptions options);

    default ListConsumerGroupOffsetsResult listConsumerGroupOffsets(
            Map<String, ListConsumerGroupOffsetsSpec> groupSpecs) {
        return listConsumerGroupOffsets(groupSpecs, new ListConsumerGroupOffsetsOptions());
    }

    ListConsumerGroupOffsetsResult listConsumerGroupOffsets(
            Map<String, ListConsumerGroupOffsetsSpec> groupSpecs, ListConsumerGroupOffsetsOptions options);

    default ListConsumerGroupOffsetsResult listConsumerGroupOffsets(String groupId) {
        return listConsumerGroupOffsets(groupId, new ListConsumerGroupOffsetsOptions());
    }

    default ListConsumerGroupOffsetsResult listConsumerGroupOffsets(
            String groupId, ListConsumerGroupOffsetsOptions options) {
        return listConsumerGroupOffsets(
                Map.of(groupId, new ListConsumerGroupOffsetsSpec().topicPartitions(options.topicPartitions())),
                options);
    }

    default AlterConsumerGroupOffsetsResult alterConsumerGroupOffsets(
            String groupId, Map<TopicPartition, OffsetAndMetadata> offsets) {
        return alterConsumerGroupOffsets(groupId, offsets, new AlterConsumerGroupOffsetsOptions());
    }

    /** The group must have no members. */
    AlterConsumerGroupOffsetsResult alterConsumerGroupOffsets(
            String groupId, Map<TopicPartition, OffsetAndMetadata> offsets, AlterConsumerGroupOffsetsOptions options);

    default DeleteConsumerGroupOffsetsResult deleteConsumerGroupOffsets(
            String groupId, Set<TopicPartition> partitions) {
        return deleteConsumerGroupOffsets(groupId, partitions, new DeleteConsumerGroupOffsetsOptions());
    }

    /** No member may be reading the topics. */
    DeleteConsumerGroupOffsetsResult deleteConsumerGroupOffsets(
            String groupId, Set<TopicPartition> partitions, DeleteConsumerGroupOffsetsOptions options);

    default ListOffsetsResult listOffsets(Map<TopicPartition, OffsetSpec> specs) {
        return listOffsets(specs, new ListOffsetsOptions());
    }

    ListOffsetsResult listOffsets(Map<TopicPartition, OffsetSpec> specs, ListOffsetsOptions options);

    /** Frees the partitions of static members without waiting for their sessions to end. */
    RemoveMembersFromConsumerGroupResult removeMembersFromConsumerGroup(
            String groupId, RemoveMembersFromConsumerGroupOptions options);

    default DeleteRecordsResult deleteRecords(Map<TopicPartition, RecordsToDelete> records) {
        return deleteRecords(records, new DeleteRecordsOptions());
    }

    /** Moves the start of each partition forward. The records before it can never be read again. */
    DeleteRecordsResult deleteRecords(Map<TopicPartition, RecordsToDelete> records, DeleteRecordsOptions options);

    default CreateDelegationTokenResult createDelegationToken() {
        return createDelegationToken(new CreateDelegationTokenOptions());
    }

    /** Needs a login by SASL or certificate, as all calls about tokens do. */
    CreateDelegationTokenResult createDelegationToken(CreateDelegationTokenOptions options);

    default RenewDelegationTokenResult renewDelegationToken(byte[] hmac) {
        return renewDelegationToken(hmac, new RenewDelegationTokenOptions());
    }

    RenewDelegationTokenResult renewDelegationToken(byte[] hmac, RenewDelegationTokenOptions options);

    default ExpireDelegationTokenResult expireDelegationToken(byte[] hmac) {
        return expireDelegationToken(hmac, new ExpireDelegationTokenOptions());
    }

    ExpireDelegationTokenResult expireDelegationToken(byte[] hmac, ExpireDelegationTokenOptions options);

    default DescribeDelegationTokenResult describeDelegationToken() {
        return describeDelegationToken(new DescribeDelegationTokenOptions());
    }

    /** Lists the tokens that the caller may see, each with its HMAC. */
    DescribeDelegationTokenResult describeDelegationToken(DescribeDelegationTokenOptions options);

    default DescribeProducersResult describeProducers(Collection<TopicPartition> partitions) {
        return describeProducers(partitions, new DescribeProducersOptions());
    }

    DescribeProducersResult describeProducers(Collection<TopicPartition> partitions, DescribeProducersOptions options);

    default DescribeTransactionsResult describeTransactions(Collection<String> transactionalIds) {
        return describeTransactions(transactionalIds, new DescribeTransactionsOptions());
    }

    DescribeTransactionsResult describeTransactions(
            Collection<String> transactionalIds, DescribeTransactionsOptions options);

    default ListTransactionsResult listTransactions() {
        return listTransactions(new ListTransactionsOptions());
    }

    ListTransactionsResult listTransactions(ListTransactionsOptions options);

    default AbortTransactionResult abortTransaction(AbortTransactionSpec spec) {
        return abortTransaction(spec, new AbortTransactionOptions());
    }

    /** Aborts in one partition, without the coordinator. It is only for a transaction that no coordinator will end. */
    AbortTransactionResult abortTransaction(AbortTransactionSpec spec, AbortTransactionOptions options);

    default FenceProducersResult fenceProducers(Collection<String> transactionalIds) {
        return fenceProducers(transactionalIds, new FenceProducersOptions());
    }

    /** Fences the producers that have these ids, and aborts their open transactions. */
    FenceProducersResult fenceProducers(Collection<String> transactionalIds, FenceProducersOptions options);

    /** Waits for the calls under way, each of which ends by its own timeout. */
    @Override
    default void close() {
        close(Duration.ofMillis(Long.MAX_VALUE));
    }

    /** Calls that are still under way after {@code timeout} fail. */
    void close(Duration timeout);
}
