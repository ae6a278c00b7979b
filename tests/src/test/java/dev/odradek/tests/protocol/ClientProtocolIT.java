package dev.odradek.tests.protocol;

import static dev.odradek.tests.protocol.Wire.at;
import static dev.odradek.tests.protocol.Wire.batch;
import static dev.odradek.tests.protocol.Wire.batchFrom;
import static dev.odradek.tests.protocol.Wire.fetch;
import static dev.odradek.tests.protocol.Wire.only;
import static dev.odradek.tests.protocol.Wire.produce;
import static dev.odradek.tests.protocol.Wire.valuesIn;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.common.Uuid;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.WireReader;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.ApiVersionsRequest;
import dev.odradek.protocol.message.ApiVersionsResponse;
import dev.odradek.protocol.message.FetchRequest;
import dev.odradek.protocol.message.FetchResponse;
import dev.odradek.protocol.message.MetadataRequest;
import dev.odradek.protocol.message.ProduceRequest;
import dev.odradek.protocol.message.ProduceResponse;
import dev.odradek.record.BatchBuilder;
import dev.odradek.record.Compression;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Server;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;

/** What clients rely on, request by request. Each test has a new topic whose two partitions broker 0 leads. */
class ClientProtocolIT {
    private final Server leader = Cluster.shared().broker(0);
    private String topic;

    @AutoClose
    private Wire wire;

    @BeforeEach
    void connect(TestInfo test) throws IOException {
        topic = test.getTestMethod().orElseThrow().getName();
        var replicas = Map.of(0, List.of(0, 1, 2), 1, List.of(0, 1, 2));
        Cluster.shared().clients().createTopic(new NewTopic(topic, replicas).configs(Map.of("retention.ms", "-1")));
        wire = new Wire(leader);
    }

    private ProduceResponse.Partition write(ByteBuf batch) {
        return only(wire.call(produce(topic, -1, batch)));
    }

    @Test
    void aClientFromTheFutureIsToldOurVersionsInVersionZero() {
        wire.writeFrame(HexFormat.of().parseHex("0012" + "0063" + "00000007" + "ffffffffff"));
        WireReader in = wire.readFrame();
        assertThat(in.readInt32()).isEqualTo(7);
        ApiVersionsResponse response = ApiVersionsResponse.read(in, 0);
        assertThat(response.errorCode()).isEqualTo(ErrorCode.UNSUPPORTED_VERSION);
        assertThat(response.apiKeys().get(0).maxVersion()).isEqualTo(4);

        assertThat(wire.call(new ApiVersionsRequest()).apiKeys()).isNotEmpty().allSatisfy(api -> {
            assertThat(api.minVersion()).isZero();
            assertThat(api.maxVersion()).isEqualTo(ApiKey.forId(api.apiKey()).maxVersion());
        });
    }

    @Test
    void aMalformedOrOversizedFrameClosesThatConnectionAlone() throws IOException {
        List<byte[]> garbage = new ArrayList<>(List.of("GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8)));
        for (String hex : List.of(
                "ffffffff",
                "00000000",
                "0000000100",
                "0000000a" + "7777" + "0000" + "00000001" + "ffff",
                "0000000a" + "0000" + "0063" + "00000001" + "ffff",
                "0000000e" + "0003" + "0001" + "00000001" + "ffff" + "7fffffff")) {
            garbage.add(HexFormat.of().parseHex(hex));
        }
        for (byte[] bytes : garbage) {
            try (Wire other = new Wire(leader)) {
                other.write(bytes);
                assertThat(other.getsClosed()).isTrue();
            }
        }
        assertThat(write(batch("still here")).errorCode()).isEqualTo(ErrorCode.NONE);
    }

    @Test
    void pipelinedRequestsAreAppliedAndAnsweredInOrder() {
        List<Supplier<ProduceResponse>> writes = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            writes.add(wire.send(produce(topic, i % 3 == 0 ? 1 : -1, batch("v" + i)), 11));
        }
        var metadata = wire.send(new MetadataRequest(), 12);
        var read = wire.send(fetch(topic, at(0)), 12);
        for (int i = 0; i < 200; i++) {
            assertThat(only(writes.get(i).get()).baseOffset()).isEqualTo(i);
        }
        assertThat(metadata.get().brokers()).hasSize(3);
        assertThat(valuesIn(only(read.get()))).hasSize(200).startsWith("v0").endsWith("v199");
    }

    /** One record of zeros, which takes a few kilobytes on the wire. */
    private static ByteBuf inflatingTo(int megabytes) {
        ByteBuf buffer = Unpooled.buffer();
        BatchBuilder builder = new BatchBuilder(buffer, Compression.ZSTD);
        builder.append(7, null, new byte[megabytes << 20]);
        builder.close();
        return buffer;
    }

    @Test
    void batchesThatAreSlowToInflateKeepTheirPlace() {
        ProduceRequest mixed = produce(topic, -1, batch("a"));
        mixed.topicData(List.of(
                mixed.topicData().get(0),
                produce(topic, -1, inflatingTo(8)).topicData().get(0),
                produce(topic, -1, batch("b")).topicData().get(0)));
        var first = wire.send(mixed, 11);
        var second = wire.send(produce(topic, -1, batch("c")), 11);

        assertThat(first.get().responses())
                .extracting(it -> it.partitionResponses().get(0).baseOffset())
                .containsExactly(0L, 1L, 2L);
        assertThat(only(second.get()).baseOffset()).isEqualTo(3);
    }

    @Test
    void manySearchesInAHugelyInflatingBatchFitInTheHeap() {
        assertThat(write(inflatingTo(60)).errorCode()).isEqualTo(ErrorCode.NONE);
        Supplier<Long> search = () -> {
            try (Wire own = new Wire(leader)) {
                return own.listOffsets(topic, 7, 5).timestamp();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        List<CompletableFuture<Long>> searches = IntStream.range(0, 16)
                .mapToObj(i -> CompletableFuture.supplyAsync(search, task -> new Thread(task).start()))
                .toList();
        assertThat(searches).extracting(CompletableFuture::join).containsOnly(7L);
    }

    @Test
    void aRequestForAMillionPartitionsClosesThatConnectionAlone() throws IOException {
        FetchRequest.Partition[] positions = IntStream.range(0, 1_500_000)
                .mapToObj(index -> at(0).partition(index))
                .toArray(FetchRequest.Partition[]::new);
        try (Wire greedy = new Wire(leader)) {
            greedy.send(fetch(topic, positions), 4);
            assertThat(greedy.getsClosed()).isTrue();
        }
        assertThat(write(batch("a")).baseOffset()).isZero();
    }

    @Test
    void acksZeroIsSilentOnSuccessAndClosesOnFailure() throws IOException {
        wire.send(produce(topic, 0, batch("quiet")), 11);
        assertThat(write(batch("loud")).baseOffset()).isEqualTo(1);
        wire.send(produce("no-such-topic", 0, batch("lost")), 11);
        assertThat(wire.getsClosed()).isTrue();
    }

    @Test
    void aRefusedWriteHasNoOffsetAndStoresNothing() throws IOException {
        ByteBuf corrupt = batch("value");
        corrupt.setByte(corrupt.writerIndex() - 2, 0);
        assertRefused(write(corrupt), ErrorCode.CORRUPT_MESSAGE);
        assertRefused(write(batch("x".repeat(1_100_000))), ErrorCode.MESSAGE_TOO_LARGE);
        assertRefused(write(batch("old").setByte(16, 1)), ErrorCode.INVALID_RECORD);
        assertRefused(only(wire.call(produce(topic, 2, batch("v")))), ErrorCode.INVALID_REQUIRED_ACKS);
        assertRefused(only(wire.call(produce("absent", 1, batch("v")))), ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
        try (Wire follower = new Wire(Cluster.shared().broker(1))) {
            assertRefused(only(follower.call(produce(topic, 1, batch("v")))), ErrorCode.NOT_LEADER_OR_FOLLOWER);
        }
        assertThat(write(batch("first")).baseOffset()).isZero();
    }

    @Test
    void aFollowerTellsAProducerWhereTheLeaderIs() throws IOException {
        try (Wire follower = new Wire(Cluster.shared().broker(1))) {
            ProduceResponse answer = Patience.await("a hint")
                    .until(
                            () -> follower.call(produce(topic, 1, batch("v"))),
                            it -> !it.nodeEndpoints().isEmpty());

            assertThat(only(answer).currentLeader().leaderId()).isZero();
            assertThat(only(answer).currentLeader().leaderEpoch()).isNotNegative();
            assertThat(answer.nodeEndpoints())
                    .extracting(node -> node.nodeId() + "@" + node.host() + ":" + node.port())
                    .containsExactly("0@" + Cluster.shared().broker(0).address());
        }
    }

    @Test
    void aFollowerTellsAConsumerWhereTheLeaderIs() throws IOException {
        var id = Cluster.shared()
                .clients()
                .admin(admin ->
                        admin.describeTopics(List.of(topic)).topicNameValues().get(topic))
                .topicId();
        FetchRequest request = fetch(topic, at(0));
        request.topics().get(0).topicId(new Uuid(id.getMostSignificantBits(), id.getLeastSignificantBits()));
        try (Wire follower = new Wire(Cluster.shared().broker(1))) {
            FetchResponse answer = Patience.await("a hint")
                    .until(
                            () -> follower.call(request),
                            it -> !it.nodeEndpoints().isEmpty());

            assertThat(only(answer).errorCode()).isEqualTo(ErrorCode.NOT_LEADER_OR_FOLLOWER);
            assertThat(only(answer).currentLeader().leaderId()).isZero();
            assertThat(only(answer).currentLeader().leaderEpoch()).isNotNegative();
            assertThat(answer.nodeEndpoints())
                    .extracting(node -> node.nodeId() + "@" + node.host() + ":" + node.port())
                    .containsExactly("0@" + Cluster.shared().broker(0).address());
        }
    }

    private static void assertRefused(ProduceResponse.Partition result, ErrorCode error) {
        assertThat(result.errorCode()).isEqualTo(error);
        assertThat(result.baseOffset()).isEqualTo(-1);
    }

    @Test
    void aRepeatedBatchGetsItsFirstOffsetAndAGapIsRefused() {
        write(batchFrom(9001, 0, "a", "b"));
        write(batchFrom(9001, 2, "c"));
        assertThat(write(batchFrom(9001, 0, "a", "b")).baseOffset()).isZero();
        assertRefused(write(batchFrom(9001, 7, "z")), ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER);
        assertThat(valuesIn(wire.fetchOne(fetch(topic, at(0))))).containsExactly("a", "b", "c");
    }

    @Test
    void anEmptyReadStillCarriesTheOffsets() {
        FetchResponse.Partition empty = wire.fetchOne(fetch(topic, at(0)));
        assertThat(empty.records().sizeInBytes()).isZero();
        assertThat(List.of(empty.highWatermark(), empty.lastStableOffset(), empty.logStartOffset()))
                .containsOnly(0L);

        FetchResponse.Partition beyond = wire.fetchOne(fetch(topic, at(1)));
        assertThat(beyond.errorCode()).isEqualTo(ErrorCode.OFFSET_OUT_OF_RANGE);
        assertThat(beyond.records().sizeInBytes()).isZero();
    }

    @Test
    void onlyTheFirstBatchOfAResponseMayExceedTheLimits() {
        write(batch("x".repeat(500)));
        var second = produce(topic, -1, batch("y".repeat(500)));
        second.topicData().get(0).partitionData().get(0).index(1);
        wire.call(second);

        var both = fetch(topic, at(0).partitionMaxBytes(10), at(0).partition(1).partitionMaxBytes(10));
        assertThat(wire.call(both.maxBytes(10), 12).responses().get(0).partitions())
                .extracting(partition -> valuesIn(partition).size())
                .containsExactly(1, 0);
    }

    @Test
    void aPollWaitsForEnoughBytes() throws IOException {
        try (Wire reader = new Wire(leader)) {
            var poll = reader.send(fetch(topic, at(0)).minBytes(1000).maxWaitMs(80_000), 12);
            write(batch("small"));
            assertThat(reader.hasUnreadBytes()).isFalse();
            write(batch("x".repeat(1000)));
            assertThat(valuesIn(only(poll.get()))).hasSize(2);
        }
    }

    @Test
    void aSessionAnswersOnlyForPartitionsWithNews() throws IOException {
        try (Wire reader = new Wire(leader)) {
            FetchResponse opened =
                    reader.call(fetch(topic, at(0), at(0).partition(1)).sessionEpoch(0), 12);
            assertThat(opened.responses().get(0).partitions()).hasSize(2);
            FetchRequest unchanged =
                    new FetchRequest().sessionId(opened.sessionId()).minBytes(1);
            assertThat(reader.call(unchanged.sessionEpoch(1).maxWaitMs(20), 12).responses())
                    .isEmpty();

            var poll = reader.send(unchanged.sessionEpoch(2).maxWaitMs(80_000), 12);
            write(batch("news"));
            assertThat(poll.get().responses().get(0).partitions())
                    .singleElement()
                    .satisfies(partition -> assertThat(valuesIn(partition)).containsExactly("news"));

            assertThat(reader.call(unchanged.sessionEpoch(9), 12).errorCode())
                    .isEqualTo(ErrorCode.INVALID_FETCH_SESSION_EPOCH);
            assertThat(reader.call(unchanged.sessionId(opened.sessionId() ^ 1), 12)
                            .errorCode())
                    .isEqualTo(ErrorCode.FETCH_SESSION_ID_NOT_FOUND);
        }
    }

    @Test
    void offsetsAreFoundByTimeInsideABatchOfUnorderedTimes() {
        assertThat(wire.listOffsets(topic, -1, 9).offset()).isZero();
        write(batch("1", "55555", "333", "7777777", "22"));

        assertThat(wire.listOffsets(topic, 3, 9).offset()).isEqualTo(1);
        assertThat(wire.listOffsets(topic, 6, 1).timestamp()).isEqualTo(7);
        assertThat(wire.listOffsets(topic, -3, 9).offset()).isEqualTo(3);
        assertThat(wire.listOffsets(topic, -2, 9).offset()).isZero();
        assertThat(wire.listOffsets(topic, -1, 9).offset()).isEqualTo(5);
        assertThat(wire.listOffsets(topic, -1, 0).oldStyleOffsets()).containsExactly(5L);
        assertThat(wire.listOffsets(topic, -2, 0).oldStyleOffsets()).containsExactly(0L);
        var none = wire.listOffsets(topic, 8, 9);
        assertThat(none.errorCode()).isEqualTo(ErrorCode.NONE);
        assertThat(List.of(none.offset(), none.timestamp())).containsOnly(-1L);
    }
}
