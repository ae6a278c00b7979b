package dev.odradek.clients.admin;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.consumer.OffsetAndMetadata;
import dev.odradek.clients.internal.ClientKeys;
import dev.odradek.clients.internal.ClientLoop;
import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.OffsetLookup;
import dev.odradek.common.ElectionType;
import dev.odradek.common.KafkaFuture;
import dev.odradek.common.TopicCollection;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.TopicPartitionReplica;
import dev.odradek.common.acl.AclBinding;
import dev.odradek.common.acl.AclBindingFilter;
import dev.odradek.common.config.ConfigResource;
import dev.odradek.common.quota.ClientQuotaAlteration;
import dev.odradek.common.quota.ClientQuotaFilter;
import dev.odradek.config.SettingTable;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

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
    public DeleteTopicsResult deleteTopics(TopicCollection topics, DeleteTopicsOptions options) {
        TopicChanges changes = new TopicChanges(links, deadline(options));
        if (topics instanceof TopicCollection.TopicIdCollection ids) {
            return new DeleteTopicsResult(Map.of(), published(changes.deleteIds(ids.topicIds())));
        }
        Collection<String> names = ((TopicCollection.TopicNameCollection) topics).topicNames();
        return new DeleteTopicsResult(published(changes.delete(names)), Map.of());
    }

    @Override
    public CreatePartitionsResult createPartitions(
            Map<String, NewPartitions> partitions, CreatePartitionsOptions options) {
        return new CreatePartitionsResult(published(
                new TopicChanges(links, deadline(options)).grow(Map.copyOf(partitions), options.validateOnly())));
    }

    @Override
    public AlterPartitionReassignmentsResult alterPartitionReassignments(
            Map<TopicPartition, Optional<NewPartitionReassignment>> reassignments,
            AlterPartitionReassignmentsOptions options) {
        return new AlterPartitionReassignmentsResult(
                published(new PartitionChanges(links, deadline(options)).reassign(reassignments)));
    }

    @Override
    public ListPartitionReassignmentsResult listPartitionReassignments(
            Optional<Set<TopicPartition>> partitions, ListPartitionReassignmentsOptions options) {
        return new ListPartitionReassignmentsResult(
                new KafkaFuture<>(new PartitionChanges(links, deadline(options)).list(partitions.orElse(null))));
    }

    @Override
    public ElectLeadersResult electLeaders(
            ElectionType type, @Nullable Set<TopicPartition> partitions, ElectLeadersOptions options) {
        return new ElectLeadersResult(
                new KafkaFuture<>(new PartitionChanges(links, deadline(options)).elect(type, partitions)));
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
            return new DescribeTopicsResult(
                    Map.of(), published(queries.describeIds(ids.topicIds(), options.includeAuthorizedOperations())));
        }
        Collection<String> names = ((TopicCollection.TopicNameCollection) topics).topicNames();
        return new DescribeTopicsResult(
                published(queries.describeNames(names, options.includeAuthorizedOperations())), Map.of());
    }

    @Override
    public DescribeConfigsResult describeConfigs(Collection<ConfigResource> resources, DescribeConfigsOptions options) {
        return new DescribeConfigsResult(
                published(new ConfigCalls(links, deadline(options)).describe(resources, options)));
    }

    @Override
    public AlterConfigsResult alterConfigs(Map<ConfigResource, Config> configs, AlterConfigsOptions options) {
        return new AlterConfigsResult(published(
                new ConfigCalls(links, deadline(options)).replace(Map.copyOf(configs), options.shouldValidateOnly())));
    }

    @Override
    public AlterConfigsResult incrementalAlterConfigs(
            Map<ConfigResource, Collection<AlterConfigOp>> changes, AlterConfigsOptions options) {
        return new AlterConfigsResult(published(
                new ConfigCalls(links, deadline(options)).alter(Map.copyOf(changes), options.shouldValidateOnly())));
    }

    @Override
    public DescribeAclsResult describeAcls(AclBindingFilter filter, DescribeAclsOptions options) {
        return new DescribeAclsResult(new KafkaFuture<>(new AclCalls(links, deadline(options)).describe(filter)));
    }

    @Override
    public CreateAclsResult createAcls(Collection<AclBinding> acls, CreateAclsOptions options) {
        return new CreateAclsResult(published(new AclCalls(links, deadline(options)).create(acls)));
    }

    @Override
    public DeleteAclsResult deleteAcls(Collection<AclBindingFilter> filters, DeleteAclsOptions options) {
        return new DeleteAclsResult(published(new AclCalls(links, deadline(options)).delete(filters)));
    }

    @Override
    public DescribeClientQuotasResult describeClientQuotas(
            ClientQuotaFilter filter, DescribeClientQuotasOptions options) {
        return new DescribeClientQuotasResult(
                new KafkaFuture<>(new QuotaCalls(links, deadline(options)).describe(filter)));
    }

    @Override
    public AlterClientQuotasResult alterClientQuotas(
            Collection<ClientQuotaAlteration> entries, AlterClientQuotasOptions options) {
        return new AlterClientQuotasResult(
                published(new QuotaCalls(links, deadline(options)).alter(entries, options.validateOnly())));
    }

    @Override
    public DescribeUserScramCredentialsResult describeUserScramCredentials(
            @Nullable List<String> users, DescribeUserScramCredentialsOptions options) {
        return new DescribeUserScramCredentialsResult(
                new KafkaFuture<>(new CredentialCalls(links, deadline(options)).describe(users)));
    }

    @Override
    public AlterUserScramCredentialsResult alterUserScramCredentials(
            List<UserScramCredentialAlteration> alterations, AlterUserScramCredentialsOptions options) {
        return new AlterUserScramCredentialsResult(
                published(new CredentialCalls(links, deadline(options)).alter(alterations)));
    }

    @Override
    public DescribeFeaturesResult describeFeatures(DescribeFeaturesOptions options) {
        return new DescribeFeaturesResult(new KafkaFuture<>(new FeatureCalls(links, deadline(options)).describe()));
    }

    @Override
    public UpdateFeaturesResult updateFeatures(Map<String, FeatureUpdate> updates, UpdateFeaturesOptions options) {
        return new UpdateFeaturesResult(published(
                new FeatureCalls(links, deadline(options)).update(Map.copyOf(updates), options.validateOnly())));
    }

    @Override
    public DescribeClusterResult describeCluster(DescribeClusterOptions options) {
        return new DescribeClusterResult(
                new KafkaFuture<>(
                        loop.retry("describing the cluster", deadline(options), () -> links.lookUp(List.of(), false))),
                new KafkaFuture<>(
                        options.includeAuthorizedOperations()
                                ? new AclCalls(links, deadline(options)).operationsOnCluster()
                                : CompletableFuture.completedFuture(OperationBits.NOT_ASKED)));
    }

    @Override
    public DescribeLogDirsResult describeLogDirs(Collection<Integer> brokerIds, DescribeLogDirsOptions options) {
        return new DescribeLogDirsResult(published(new LogDirQuery(links, deadline(options)).describe(brokerIds)));
    }

    @Override
    public DescribeReplicaLogDirsResult describeReplicaLogDirs(
            Collection<TopicPartitionReplica> replicas, DescribeReplicaLogDirsOptions options) {
        return new DescribeReplicaLogDirsResult(
                published(new ReplicaDirCalls(links, deadline(options)).describe(replicas)));
    }

    @Override
    public AlterReplicaLogDirsResult alterReplicaLogDirs(
            Map<TopicPartitionReplica, String> logDirs, AlterReplicaLogDirsOptions options) {
        return new AlterReplicaLogDirsResult(
                published(new ReplicaDirCalls(links, deadline(options)).alter(Map.copyOf(logDirs))));
    }

    @Override
    public ListConsumerGroupsResult listConsumerGroups(ListConsumerGroupsOptions options) {
        return new ListConsumerGroupsResult(new GroupListQuery(links, deadline(options), options).list());
    }

    @Override
    public DescribeConsumerGroupsResult describeConsumerGroups(
            Collection<String> groupIds, DescribeConsumerGroupsOptions options) {
        return new DescribeConsumerGroupsResult(
                forEachGroup(groupIds, options, (id, group) -> group.describe(options.includeAuthorizedOperations())));
    }

    @Override
    public DeleteConsumerGroupsResult deleteConsumerGroups(
            Collection<String> groupIds, DeleteConsumerGroupsOptions options) {
        return new DeleteConsumerGroupsResult(forEachGroup(groupIds, options, (id, group) -> group.delete()));
    }

    @Override
    public ListConsumerGroupOffsetsResult listConsumerGroupOffsets(
            Map<String, ListConsumerGroupOffsetsSpec> groupSpecs, ListConsumerGroupOffsetsOptions options) {
        return new ListConsumerGroupOffsetsResult(forEachGroup(
                groupSpecs.keySet(),
                options,
                (id, group) -> group.readOffsets(
                        requireNonNull(groupSpecs.get(id)).topicPartitions(), options.requireStable())));
    }

    @Override
    public AlterConsumerGroupOffsetsResult alterConsumerGroupOffsets(
            String groupId, Map<TopicPartition, OffsetAndMetadata> offsets, AlterConsumerGroupOffsetsOptions options) {
        return new AlterConsumerGroupOffsetsResult(
                published(group(groupId, options).commit(Map.copyOf(offsets))));
    }

    @Override
    public DeleteConsumerGroupOffsetsResult deleteConsumerGroupOffsets(
            String groupId, Set<TopicPartition> partitions, DeleteConsumerGroupOffsetsOptions options) {
        return new DeleteConsumerGroupOffsetsResult(
                published(group(groupId, options).deleteOffsets(partitions)));
    }

    @Override
    public ListOffsetsResult listOffsets(Map<TopicPartition, OffsetSpec> specs, ListOffsetsOptions options) {
        Map<TopicPartition, Long> timestamps = new HashMap<>();
        specs.forEach((partition, spec) -> timestamps.put(partition, spec.timestamp));
        Map<TopicPartition, CompletableFuture<ListOffsetsResult.ListOffsetsResultInfo>> results = new HashMap<>();
        new OffsetLookup(links, options.isolationLevel().id(), false)
                .findAt(timestamps, deadline(options))
                .forEach((partition, result) -> results.put(
                        partition,
                        result.thenApply(found -> new ListOffsetsResult.ListOffsetsResultInfo(
                                found.offset(), found.timestamp(), found.leaderEpoch()))));
        return new ListOffsetsResult(published(results));
    }

    @Override
    public RemoveMembersFromConsumerGroupResult removeMembersFromConsumerGroup(
            String groupId, RemoveMembersFromConsumerGroupOptions options) {
        GroupCall group = group(groupId, options);
        if (options.removeAll()) {
            return new RemoveMembersFromConsumerGroupResult(
                    new KafkaFuture<>(group.removeAll(options.reason())), Map.of());
        }
        Map<MemberToRemove, KafkaFuture<Void>> members = published(group.remove(options.members(), options.reason()));
        return new RemoveMembersFromConsumerGroupResult(Results.allDone(members), members);
    }

    @Override
    public DeleteRecordsResult deleteRecords(
            Map<TopicPartition, RecordsToDelete> records, DeleteRecordsOptions options) {
        return new DeleteRecordsResult(published(
                new RecordDeletion(links, records).start("deleting records", records.keySet(), deadline(options))));
    }

    @Override
    public CreateDelegationTokenResult createDelegationToken(CreateDelegationTokenOptions options) {
        return new CreateDelegationTokenResult(new TokenCalls(links, deadline(options)).create(options));
    }

    @Override
    public RenewDelegationTokenResult renewDelegationToken(byte[] hmac, RenewDelegationTokenOptions options) {
        return new RenewDelegationTokenResult(
                new TokenCalls(links, deadline(options)).renew(hmac, options.renewTimePeriodMs()));
    }

    @Override
    public ExpireDelegationTokenResult expireDelegationToken(byte[] hmac, ExpireDelegationTokenOptions options) {
        return new ExpireDelegationTokenResult(
                new TokenCalls(links, deadline(options)).expire(hmac, options.expiryTimePeriodMs()));
    }

    @Override
    public DescribeDelegationTokenResult describeDelegationToken(DescribeDelegationTokenOptions options) {
        return new DescribeDelegationTokenResult(new TokenCalls(links, deadline(options)).describe(options.owners()));
    }

    @Override
    public DescribeProducersResult describeProducers(
            Collection<TopicPartition> partitions, DescribeProducersOptions options) {
        return new DescribeProducersResult(published(new ProducerQuery(links, options.brokerId())
                .start("describing producers", partitions, deadline(options))));
    }

    @Override
    public DescribeTransactionsResult describeTransactions(
            Collection<String> transactionalIds, DescribeTransactionsOptions options) {
        return new DescribeTransactionsResult(
                forEachId(transactionalIds, new TransactionCalls(links, deadline(options))::describe));
    }

    @Override
    public ListTransactionsResult listTransactions(ListTransactionsOptions options) {
        return new ListTransactionsResult(
                new KafkaFuture<>(new TransactionCalls(links, deadline(options)).list(options)));
    }

    @Override
    public AbortTransactionResult abortTransaction(AbortTransactionSpec spec, AbortTransactionOptions options) {
        return new AbortTransactionResult(Results.allDone(published(new ForcedAbort(links, spec)
                .start("aborting a transaction", List.of(spec.topicPartition()), deadline(options)))));
    }

    @Override
    public FenceProducersResult fenceProducers(Collection<String> transactionalIds, FenceProducersOptions options) {
        return new FenceProducersResult(
                forEachId(transactionalIds, new TransactionCalls(links, deadline(options))::fence));
    }

    @Override
    public void close(Duration timeout) {
        loop.awaitQuietly(loop.whenIdle(), Deadline.after(timeout));
        links.close();
    }

    private GroupCall group(String groupId, AbstractOptions<?> options) {
        return new GroupCall(links, deadline(options), groupId);
    }

    private <V> Map<String, KafkaFuture<V>> forEachGroup(
            Collection<String> groupIds,
            AbstractOptions<?> options,
            BiFunction<String, GroupCall, CompletableFuture<V>> call) {
        return forEachId(groupIds, id -> call.apply(id, group(id, options)));
    }

    private static <V> Map<String, KafkaFuture<V>> forEachId(
            Collection<String> ids, Function<String, CompletableFuture<V>> call) {
        Map<String, CompletableFuture<V>> results = new LinkedHashMap<>();
        ids.forEach(id -> results.computeIfAbsent(id, call));
        return published(results);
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
