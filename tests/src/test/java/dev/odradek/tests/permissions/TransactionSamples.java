package dev.odradek.tests.permissions;

import static dev.odradek.protocol.ErrorCode.CLUSTER_AUTHORIZATION_FAILED;
import static dev.odradek.protocol.ErrorCode.TRANSACTIONAL_ID_AUTHORIZATION_FAILED;
import static dev.odradek.tests.permissions.Sample.filtered;
import static dev.odradek.tests.permissions.Sample.refused;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.AddOffsetsToTxnRequest;
import dev.odradek.protocol.message.AddPartitionsToTxnRequest;
import dev.odradek.protocol.message.DescribeTransactionsRequest;
import dev.odradek.protocol.message.EndTxnRequest;
import dev.odradek.protocol.message.InitProducerIdRequest;
import dev.odradek.protocol.message.ListTransactionsRequest;
import dev.odradek.protocol.message.ProduceRequest;
import dev.odradek.protocol.message.TxnOffsetCommitRequest;
import dev.odradek.protocol.message.WriteTxnMarkersRequest;
import dev.odradek.tests.protocol.Wire;
import io.netty.buffer.Unpooled;
import java.util.List;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.SimpleRecord;

/** Idempotent producers and transactions. */
final class TransactionSamples {
    private static final ErrorCode REFUSED = TRANSACTIONAL_ID_AUTHORIZATION_FAILED;

    static final List<Sample> ALL = List.of(
            refused(CLUSTER_AUTHORIZATION_FAILED, scene -> init(null)).named("for idempotence"),
            refused(
                    REFUSED,
                    scene -> init(scene.transactionalId()).transactionTimeoutMs(scene.inEarnest() ? 60_000 : -1)),
            refused(REFUSED, TransactionSamples::addPartition).upTo(3),
            refused(CLUSTER_AUTHORIZATION_FAILED, TransactionSamples::addPartition)
                    .named("as a broker")
                    .from(4),
            refused(REFUSED, TransactionSamples::describe),
            filtered(scene -> new ListTransactionsRequest()),
            refused(REFUSED, TransactionSamples::produce)
                    .named("in a transaction")
                    .from(3),
            refused(REFUSED, scene -> RecordSamples.produce(scene.topic()).transactionalId(scene.transactionalId()))
                    .named("that only names a transaction")
                    .from(3),
            refused(REFUSED, TransactionSamples::addOffsets),
            refused(REFUSED, TransactionSamples::commitOffset),
            refused(REFUSED, scene -> abort(scene).producerId(scene.endingProducerId())),
            refused(CLUSTER_AUTHORIZATION_FAILED, TransactionSamples::writeMarker));

    private TransactionSamples() {}

    static InitProducerIdRequest init(String transactionalId) {
        return new InitProducerIdRequest().transactionalId(transactionalId).transactionTimeoutMs(600_000);
    }

    static AddPartitionsToTxnRequest addPartition(Scene scene) {
        var topics = List.of(
                new AddPartitionsToTxnRequest.Topic().name(scene.topic()).partitions(List.of(0)));
        return new AddPartitionsToTxnRequest()
                .v3AndBelowTransactionalId(scene.transactionalId())
                .v3AndBelowProducerId(scene.producerId())
                .v3AndBelowTopics(topics)
                .transactions(List.of(new AddPartitionsToTxnRequest.Transaction()
                        .transactionalId(scene.transactionalId())
                        .producerId(scene.producerId())
                        .topics(topics)));
    }

    static DescribeTransactionsRequest describe(Scene scene) {
        return new DescribeTransactionsRequest().transactionalIds(List.of(scene.transactionalId()));
    }

    static EndTxnRequest abort(Scene scene) {
        return new EndTxnRequest().transactionalId(scene.transactionalId()).producerId(scene.producerId());
    }

    static ProduceRequest produce(Scene scene) {
        var batch = MemoryRecords.withTransactionalRecords(
                Compression.NONE, scene.producerId(), (short) 0, 0, new SimpleRecord(new byte[1]));
        return Wire.produce(scene.topic(), -1, Unpooled.wrappedBuffer(batch.buffer()))
                .transactionalId(scene.transactionalId());
    }

    private static AddOffsetsToTxnRequest addOffsets(Scene scene) {
        return new AddOffsetsToTxnRequest()
                .transactionalId(scene.transactionalId())
                .producerId(scene.producerId())
                .groupId(scene.group());
    }

    private static TxnOffsetCommitRequest commitOffset(Scene scene) {
        var partition = new TxnOffsetCommitRequest.Partition().committedOffset(3);
        return new TxnOffsetCommitRequest()
                .transactionalId(scene.transactionalId())
                .producerId(scene.producerId())
                .groupId(scene.group())
                .topics(List.of(
                        new TxnOffsetCommitRequest.Topic().name(scene.topic()).partitions(List.of(partition))));
    }

    private static WriteTxnMarkersRequest writeMarker(Scene scene) {
        var topic = new WriteTxnMarkersRequest.Topic()
                .name(scene.inEarnest() ? scene.topic() : scene.missingTopic())
                .partitionIndexes(List.of(0));
        return new WriteTxnMarkersRequest()
                .markers(List.of(new WriteTxnMarkersRequest.Marker()
                        .producerId(scene.producerId())
                        .topics(List.of(topic))));
    }
}
