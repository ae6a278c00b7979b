package dev.odradek.clients.internal;

import dev.odradek.common.InvalidRecordException;
import dev.odradek.common.errors.ApiException;
import dev.odradek.common.errors.ClusterAuthorizationException;
import dev.odradek.common.errors.ConcurrentTransactionsException;
import dev.odradek.common.errors.CorruptRecordException;
import dev.odradek.common.errors.DelegationTokenAuthorizationException;
import dev.odradek.common.errors.DelegationTokenDisabledException;
import dev.odradek.common.errors.DelegationTokenExpiredException;
import dev.odradek.common.errors.DelegationTokenNotFoundException;
import dev.odradek.common.errors.DelegationTokenOwnerMismatchException;
import dev.odradek.common.errors.DuplicateResourceException;
import dev.odradek.common.errors.ElectionNotNeededException;
import dev.odradek.common.errors.EligibleLeadersNotAvailableException;
import dev.odradek.common.errors.FencedInstanceIdException;
import dev.odradek.common.errors.GroupAuthorizationException;
import dev.odradek.common.errors.GroupIdNotFoundException;
import dev.odradek.common.errors.GroupMaxSizeReachedException;
import dev.odradek.common.errors.GroupNotEmptyException;
import dev.odradek.common.errors.GroupSubscribedToTopicException;
import dev.odradek.common.errors.InconsistentGroupProtocolException;
import dev.odradek.common.errors.InvalidConfigurationException;
import dev.odradek.common.errors.InvalidGroupIdException;
import dev.odradek.common.errors.InvalidMetadataException;
import dev.odradek.common.errors.InvalidPartitionsException;
import dev.odradek.common.errors.InvalidPidMappingException;
import dev.odradek.common.errors.InvalidPrincipalTypeException;
import dev.odradek.common.errors.InvalidProducerEpochException;
import dev.odradek.common.errors.InvalidReplicaAssignmentException;
import dev.odradek.common.errors.InvalidReplicationFactorException;
import dev.odradek.common.errors.InvalidRequestException;
import dev.odradek.common.errors.InvalidSessionTimeoutException;
import dev.odradek.common.errors.InvalidTimestampException;
import dev.odradek.common.errors.InvalidTopicException;
import dev.odradek.common.errors.InvalidTxnStateException;
import dev.odradek.common.errors.InvalidTxnTimeoutException;
import dev.odradek.common.errors.KafkaStorageException;
import dev.odradek.common.errors.LeaderNotAvailableException;
import dev.odradek.common.errors.LogDirNotFoundException;
import dev.odradek.common.errors.NetworkException;
import dev.odradek.common.errors.NoReassignmentInProgressException;
import dev.odradek.common.errors.NotControllerException;
import dev.odradek.common.errors.NotEnoughReplicasAfterAppendException;
import dev.odradek.common.errors.NotEnoughReplicasException;
import dev.odradek.common.errors.NotLeaderOrFollowerException;
import dev.odradek.common.errors.OffsetMetadataTooLarge;
import dev.odradek.common.errors.OffsetOutOfRangeException;
import dev.odradek.common.errors.OutOfOrderSequenceException;
import dev.odradek.common.errors.PolicyViolationException;
import dev.odradek.common.errors.PreferredLeaderNotAvailableException;
import dev.odradek.common.errors.ProducerFencedException;
import dev.odradek.common.errors.ReassignmentInProgressException;
import dev.odradek.common.errors.RebalanceInProgressException;
import dev.odradek.common.errors.RecordBatchTooLargeException;
import dev.odradek.common.errors.RecordTooLargeException;
import dev.odradek.common.errors.ReplicaNotAvailableException;
import dev.odradek.common.errors.ResourceNotFoundException;
import dev.odradek.common.errors.RetriableException;
import dev.odradek.common.errors.SecurityDisabledException;
import dev.odradek.common.errors.TimeoutException;
import dev.odradek.common.errors.TopicAuthorizationException;
import dev.odradek.common.errors.TopicDeletionDisabledException;
import dev.odradek.common.errors.TopicExistsException;
import dev.odradek.common.errors.TransactionAbortableException;
import dev.odradek.common.errors.TransactionCoordinatorFencedException;
import dev.odradek.common.errors.TransactionalIdAuthorizationException;
import dev.odradek.common.errors.TransactionalIdNotFoundException;
import dev.odradek.common.errors.UnacceptableCredentialException;
import dev.odradek.common.errors.UnknownMemberIdException;
import dev.odradek.common.errors.UnknownProducerIdException;
import dev.odradek.common.errors.UnknownServerException;
import dev.odradek.common.errors.UnknownTopicIdException;
import dev.odradek.common.errors.UnknownTopicOrPartitionException;
import dev.odradek.common.errors.UnstableOffsetCommitException;
import dev.odradek.common.errors.UnsupportedByAuthenticationException;
import dev.odradek.common.errors.UnsupportedSaslMechanismException;
import dev.odradek.common.errors.UnsupportedVersionException;
import dev.odradek.protocol.ErrorCode;
import java.util.Locale;

/** For each of the protocol's error codes, what it means to a user and which exception stands for it. */
final class ErrorTable {
    private ErrorTable() {}

    static String meaning(ErrorCode error) {
        return switch (error) {
            case UNKNOWN_TOPIC_OR_PARTITION -> "no such topic or partition";
            case TOPIC_AUTHORIZATION_FAILED, GROUP_AUTHORIZATION_FAILED, TRANSACTIONAL_ID_AUTHORIZATION_FAILED ->
                "the ACLs do not allow this";
            case CLUSTER_AUTHORIZATION_FAILED -> "the ACLs do not allow this on the cluster";
            case UNKNOWN_TOPIC_ID -> "no topic has this id";
            case INVALID_TOPIC_EXCEPTION -> "the name is not legal, or clients may not write to it";
            case INVALID_REPLICATION_FACTOR ->
                "it cannot be created while fewer brokers are running than its replication factor";
            case MESSAGE_TOO_LARGE -> "the batch is larger than the topic's max.message.bytes";
            case NOT_ENOUGH_REPLICAS, NOT_ENOUGH_REPLICAS_AFTER_APPEND ->
                "fewer replicas are in sync than min.insync.replicas";
            case INVALID_SESSION_TIMEOUT ->
                "session.timeout.ms is outside the broker's group.min.session.timeout.ms and group.max.session.timeout.ms";
            case INCONSISTENT_GROUP_PROTOCOL ->
                "its members have no partition.assignment.strategy in common with this consumer";
            case FENCED_INSTANCE_ID -> "another consumer has joined with this group.instance.id. Give each its own";
            case NON_EMPTY_GROUP -> "it has members, which must be stopped first";
            case DELEGATION_TOKEN_AUTH_DISABLED -> "the brokers have no delegation.token.secret.key";
            case DELEGATION_TOKEN_NOT_FOUND -> "no token has this HMAC. It may have expired and been removed";
            case DELEGATION_TOKEN_OWNER_MISMATCH -> "only its owner and its renewers may change it";
            case DELEGATION_TOKEN_REQUEST_NOT_ALLOWED ->
                "this needs a login by SASL or by client certificate, and not by a token";
            case DELEGATION_TOKEN_AUTHORIZATION_FAILED ->
                "a token for someone else needs an ACL that allows CreateTokens on that user";
            case DELEGATION_TOKEN_EXPIRED -> "it has expired. Create a new one";
            case INVALID_PRINCIPAL_TYPE -> "a renewer must be written as User:NAME";
            case GROUP_ID_NOT_FOUND -> "no such group";
            case LOG_DIR_NOT_FOUND -> "the broker has no such log directory. Give an absolute path from its log.dirs";
            case GROUP_SUBSCRIBED_TO_TOPIC -> "a member of the group reads this topic, and must be stopped first";
            case TOPIC_DELETION_DISABLED -> "the cluster runs with delete.topic.enable=false";
            case PRODUCER_FENCED ->
                "a later producer has this transactional.id, or a transaction outlasted transaction.timeout.ms. Close this producer";
            case INVALID_TRANSACTION_TIMEOUT ->
                "transaction.timeout.ms is more than the brokers' transaction.max.timeout.ms";
            case TRANSACTIONAL_ID_NOT_FOUND -> "no such transactional id";
            case UNSTABLE_OFFSET_COMMIT -> "a transaction that has sent offsets is still open";
            default -> error.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        };
    }

    static ApiException exception(ErrorCode error, String message) {
        return switch (error) {
            case UNKNOWN_SERVER_ERROR -> new UnknownServerException(message);
            case CORRUPT_MESSAGE -> new CorruptRecordException(message);
            case UNKNOWN_TOPIC_OR_PARTITION -> new UnknownTopicOrPartitionException(message);
            case UNKNOWN_TOPIC_ID -> new UnknownTopicIdException(message);
            case LEADER_NOT_AVAILABLE -> new LeaderNotAvailableException(message);
            case NOT_LEADER_OR_FOLLOWER -> new NotLeaderOrFollowerException(message);
            case REPLICA_NOT_AVAILABLE -> new ReplicaNotAvailableException(message);
            case KAFKA_STORAGE_ERROR -> new KafkaStorageException(message);
            case LOG_DIR_NOT_FOUND -> new LogDirNotFoundException(message);
            case FENCED_LEADER_EPOCH, LISTENER_NOT_FOUND -> new InvalidMetadataException(message);
            case REQUEST_TIMED_OUT -> new TimeoutException(message);
            case NETWORK_EXCEPTION -> new NetworkException(message);
            case NOT_CONTROLLER -> new NotControllerException(message);
            case MESSAGE_TOO_LARGE -> new RecordTooLargeException(message);
            case RECORD_LIST_TOO_LARGE -> new RecordBatchTooLargeException(message);
            case INVALID_RECORD -> new InvalidRecordException(message);
            case INVALID_TIMESTAMP -> new InvalidTimestampException(message);
            case INVALID_TOPIC_EXCEPTION -> new InvalidTopicException(message);
            case NOT_ENOUGH_REPLICAS -> new NotEnoughReplicasException(message);
            case NOT_ENOUGH_REPLICAS_AFTER_APPEND -> new NotEnoughReplicasAfterAppendException(message);
            case INCONSISTENT_GROUP_PROTOCOL -> new InconsistentGroupProtocolException(message);
            case INVALID_GROUP_ID -> new InvalidGroupIdException(message);
            case INVALID_SESSION_TIMEOUT -> new InvalidSessionTimeoutException(message);
            case GROUP_MAX_SIZE_REACHED -> new GroupMaxSizeReachedException(message);
            case FENCED_INSTANCE_ID -> new FencedInstanceIdException(message);
            case OFFSET_METADATA_TOO_LARGE -> new OffsetMetadataTooLarge(message);
            case REBALANCE_IN_PROGRESS -> new RebalanceInProgressException(message);
            case TOPIC_AUTHORIZATION_FAILED -> new TopicAuthorizationException(message);
            case GROUP_AUTHORIZATION_FAILED -> new GroupAuthorizationException(message);
            case CLUSTER_AUTHORIZATION_FAILED -> new ClusterAuthorizationException(message);
            case SECURITY_DISABLED -> new SecurityDisabledException(message);
            case UNSUPPORTED_VERSION -> new UnsupportedVersionException(message);
            case DELEGATION_TOKEN_AUTH_DISABLED -> new DelegationTokenDisabledException(message);
            case DELEGATION_TOKEN_NOT_FOUND -> new DelegationTokenNotFoundException(message);
            case DELEGATION_TOKEN_OWNER_MISMATCH -> new DelegationTokenOwnerMismatchException(message);
            case DELEGATION_TOKEN_REQUEST_NOT_ALLOWED -> new UnsupportedByAuthenticationException(message);
            case DELEGATION_TOKEN_AUTHORIZATION_FAILED -> new DelegationTokenAuthorizationException(message);
            case DELEGATION_TOKEN_EXPIRED -> new DelegationTokenExpiredException(message);
            case INVALID_PRINCIPAL_TYPE -> new InvalidPrincipalTypeException(message);
            case NON_EMPTY_GROUP -> new GroupNotEmptyException(message);
            case GROUP_ID_NOT_FOUND -> new GroupIdNotFoundException(message);
            case GROUP_SUBSCRIBED_TO_TOPIC -> new GroupSubscribedToTopicException(message);
            case UNKNOWN_MEMBER_ID -> new UnknownMemberIdException(message);
            case TOPIC_ALREADY_EXISTS -> new TopicExistsException(message);
            case INVALID_PARTITIONS -> new InvalidPartitionsException(message);
            case INVALID_REPLICATION_FACTOR -> new InvalidReplicationFactorException(message);
            case INVALID_REPLICA_ASSIGNMENT -> new InvalidReplicaAssignmentException(message);
            case ELECTION_NOT_NEEDED -> new ElectionNotNeededException(message);
            case PREFERRED_LEADER_NOT_AVAILABLE -> new PreferredLeaderNotAvailableException(message);
            case ELIGIBLE_LEADERS_NOT_AVAILABLE -> new EligibleLeadersNotAvailableException(message);
            case NO_REASSIGNMENT_IN_PROGRESS -> new NoReassignmentInProgressException(message);
            case REASSIGNMENT_IN_PROGRESS -> new ReassignmentInProgressException(message);
            case INVALID_CONFIG -> new InvalidConfigurationException(message);
            case INVALID_REQUEST -> new InvalidRequestException(message);
            case POLICY_VIOLATION -> new PolicyViolationException(message);
            case TOPIC_DELETION_DISABLED -> new TopicDeletionDisabledException(message);
            case PRODUCER_FENCED -> new ProducerFencedException(message);
            case INVALID_PRODUCER_EPOCH -> new InvalidProducerEpochException(message);
            case INVALID_TXN_STATE -> new InvalidTxnStateException(message);
            case INVALID_PRODUCER_ID_MAPPING -> new InvalidPidMappingException(message);
            case INVALID_TRANSACTION_TIMEOUT -> new InvalidTxnTimeoutException(message);
            case CONCURRENT_TRANSACTIONS -> new ConcurrentTransactionsException(message);
            case TRANSACTION_ABORTABLE -> new TransactionAbortableException(message);
            case TRANSACTION_COORDINATOR_FENCED -> new TransactionCoordinatorFencedException(message);
            case TRANSACTIONAL_ID_AUTHORIZATION_FAILED -> new TransactionalIdAuthorizationException(message);
            case TRANSACTIONAL_ID_NOT_FOUND -> new TransactionalIdNotFoundException(message);
            case OUT_OF_ORDER_SEQUENCE_NUMBER -> new OutOfOrderSequenceException(message);
            case UNKNOWN_PRODUCER_ID -> new UnknownProducerIdException(message);
            case UNSTABLE_OFFSET_COMMIT -> new UnstableOffsetCommitException(message);
            case UNSUPPORTED_SASL_MECHANISM -> new UnsupportedSaslMechanismException(message);
            case RESOURCE_NOT_FOUND -> new ResourceNotFoundException(message);
            case DUPLICATE_RESOURCE -> new DuplicateResourceException(message);
            case UNACCEPTABLE_CREDENTIAL -> new UnacceptableCredentialException(message);
            case OFFSET_OUT_OF_RANGE -> new OffsetOutOfRangeException(message);
            default -> error.isRetriable() ? new RetriableException(message) : new ApiException(message);
        };
    }
}
