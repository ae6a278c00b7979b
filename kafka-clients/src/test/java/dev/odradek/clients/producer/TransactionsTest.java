package dev.odradek.clients.producer;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.clients.consumer.OffsetAndMetadata;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.OutOfOrderSequenceException;
import dev.odradek.common.errors.ProducerFencedException;
import dev.odradek.common.errors.TimeoutException;
import dev.odradek.common.serialization.StringSerializer;
import dev.odradek.network.ScriptedBroker;
import dev.odradek.protocol.BufferRecords;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.AddPartitionsToTxnResponse;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.EndTxnRequest;
import dev.odradek.protocol.message.EndTxnResponse;
import dev.odradek.protocol.message.FindCoordinatorResponse;
import dev.odradek.protocol.message.InitProducerIdResponse;
import dev.odradek.protocol.message.ProduceRequest;
import dev.odradek.protocol.message.ProduceResponse;
import dev.odradek.record.RecordBatch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TransactionsTest {
    private static final ProducerRecord<String, String> RECORD = new ProducerRecord<>("topic", "value");

    @AutoClose
    private final ScriptedBroker broker = new ScriptedBroker();

    private final AtomicInteger epochs = new AtomicInteger();

    @BeforeEach
    void script() {
        broker.always(
                ApiKey.FIND_COORDINATOR,
                () -> new FindCoordinatorResponse()
                        .host(broker.address().host())
                        .port(broker.address().port()));
        broker.always(
                ApiKey.INIT_PRODUCER_ID,
                () -> new InitProducerIdResponse().producerId(7).producerEpoch(epochs.getAndIncrement()));
        broker.always(ApiKey.ADD_PARTITIONS_TO_TXN, AddPartitionsToTxnResponse::new);
    }

    private KafkaProducer<String, String> begun(Map<String, ?> more) {
        Map<String, Object> settings = new HashMap<>(more);
        settings.putAll(Map.of(
                "bootstrap.servers", broker.address().toString(), "transactional.id", "t", "retry.backoff.ms", 1));
        var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
        producer.initTransactions();
        producer.beginTransaction();
        return producer;
    }

    /** Sends a record, and returns the epoch and the sequence under which it arrived. */
    private List<Integer> write(Producer<String, String> producer, ErrorCode answer) throws InterruptedException {
        producer.send(RECORD);
        ScriptedBroker.Call call = broker.next(ApiKey.PRODUCE);
        var records = (BufferRecords) ((ProduceRequest) call.request())
                .topicData()
                .get(0)
                .partitionData()
                .get(0)
                .records();
        RecordBatch batch =
                RecordBatch.splitAnyFormat(requireNonNull(records).buffer()).get(0);
        assertThat(batch.isTransactional()).isTrue();
        call.answer(new ProduceResponse()
                .responses(List.of(new ProduceResponse.Topic()
                        .name("topic")
                        .partitionResponses(List.of(new ProduceResponse.Partition().errorCode(answer))))));
        producer.flush();
        return List.of((int) batch.producerEpoch(), batch.baseSequence());
    }

    private EndTxnRequest answerEnd(ErrorCode answer) throws InterruptedException {
        ScriptedBroker.Call call = broker.next(ApiKey.END_TXN);
        call.answer(new EndTxnResponse().errorCode(answer));
        return (EndTxnRequest) call.request();
    }

    private void closeWithAbort(Producer<String, String> producer) throws Exception {
        var closed = CompletableFuture.runAsync(producer::close);
        assertThat(answerEnd(ErrorCode.NONE).committed()).isFalse();
        closed.get();
    }

    @Test
    void anEndThatWasSentTwiceIsFencedByANewEpochAndAnAnsweredOneIsNot() throws Exception {
        var producer = begun(Map.of());
        assertThat(write(producer, ErrorCode.NONE)).containsExactly(0, 0);
        var committed = CompletableFuture.runAsync(producer::commitTransaction);
        answerEnd(ErrorCode.CONCURRENT_TRANSACTIONS);
        answerEnd(ErrorCode.NONE);
        committed.get();

        producer.beginTransaction();
        assertThat(write(producer, ErrorCode.NONE)).containsExactly(0, 1);
        committed = CompletableFuture.runAsync(producer::commitTransaction);
        ScriptedBroker.Call heldUp = broker.next(ApiKey.END_TXN);
        heldUp.channel().close().sync();
        answerEnd(ErrorCode.NONE);
        committed.get();

        producer.beginTransaction();
        assertThat(((EndTxnRequest) heldUp.request()).producerEpoch()).isZero();
        assertThat(write(producer, ErrorCode.NONE)).containsExactly(1, 0);
        closeWithAbort(producer);
    }

    @Test
    void aCommitThatTimedOutCanOnlyBeCalledAgain() throws Exception {
        try (var producer = begun(Map.of("max.block.ms", 2000))) {
            write(producer, ErrorCode.NONE);
            assertThatThrownBy(producer::commitTransaction).isInstanceOf(TimeoutException.class);
            assertThatThrownBy(producer::abortTransaction)
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("call it again");
            assertThatThrownBy(() -> producer.send(RECORD)).isInstanceOf(IllegalStateException.class);

            assertThat(answerEnd(ErrorCode.NONE).committed()).isTrue();
            producer.commitTransaction();
            producer.beginTransaction();
        }
    }

    @Test
    void aFailedBatchRulesOutTheCommitAndTheAbortStartsANewEpoch() throws Exception {
        var producer = begun(Map.of());
        write(producer, ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER);
        assertThatThrownBy(producer::commitTransaction).hasCauseInstanceOf(OutOfOrderSequenceException.class);

        var aborted = CompletableFuture.runAsync(producer::abortTransaction);
        assertThat(answerEnd(ErrorCode.NONE).committed()).isFalse();
        aborted.get();
        producer.beginTransaction();
        assertThat(write(producer, ErrorCode.NONE)).containsExactly(1, 0);
        closeWithAbort(producer);
    }

    @Test
    void closeEndsWhenTheCoordinatorNeverAnswers() throws Exception {
        var producer = begun(Map.of("request.timeout.ms", 1000));
        write(producer, ErrorCode.NONE);
        producer.close();
        assertThat(((EndTxnRequest) broker.next(ApiKey.END_TXN).request()).committed())
                .isFalse();
    }

    @Test
    void theMockShowsOnlyWhatWasCommitted() {
        var offsets = Map.of(new TopicPartition("in", 0), new OffsetAndMetadata(3));
        try (var mock = new MockProducer<String, String>()) {
            assertThatThrownBy(mock::beginTransaction).isInstanceOf(IllegalStateException.class);
            mock.initTransactions();
            mock.beginTransaction();
            mock.send(new ProducerRecord<>("topic", "aborted"));
            mock.abortTransaction();
            mock.beginTransaction();
            mock.send(RECORD);
            mock.sendOffsetsToTransaction(offsets, "group");
            assertThat(mock.history()).isEmpty();
            mock.commitTransaction();

            assertThat(mock.history()).containsExactly(RECORD);
            assertThat(mock.consumerGroupOffsetsHistory()).containsExactly(Map.of("group", offsets));
            mock.fenceProducer();
            assertThatThrownBy(mock::beginTransaction).isInstanceOf(ProducerFencedException.class);
        }
    }
}
