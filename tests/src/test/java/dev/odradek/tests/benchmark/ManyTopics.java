package dev.odradek.tests.benchmark;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.Message;
import dev.odradek.protocol.ReplicaIds;
import dev.odradek.protocol.Request;
import dev.odradek.protocol.message.CreateTopicsRequest;
import dev.odradek.protocol.message.ListOffsetsRequest;
import dev.odradek.protocol.message.MetadataRequest;
import dev.odradek.protocol.message.MetadataResponse;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Server;
import dev.odradek.tests.protocol.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Empty topics of 100 partitions, each with a replica on all three brokers. It asks about them in plain requests, since
 * a client's back-offs would be most of the time.
 */
record ManyTopics(List<String> names) {
    static final int PARTITIONS_EACH = 100;
    static final int REPLICAS = 3;
    /** KRaft refuses a request that would make more than 10,000 records. */
    private static final int TOPICS_PER_REQUEST = 10;

    private static final Duration PAUSE = Duration.ofMillis(50);
    private static final Duration LIMIT = Duration.ofMinutes(5);
    private static final int LATEST = -1;
    private static final int CONSUMER = -1;
    private static final int LIST_OFFSETS_VERSION = 7;

    static ManyTopics holding(long partitions) {
        return new ManyTopics(IntStream.range(0, (int) Math.max(1, partitions / PARTITIONS_EACH))
                .mapToObj(number -> "many-" + number)
                .toList());
    }

    int partitions() {
        return names.size() * PARTITIONS_EACH;
    }

    void create(Server controller) {
        for (int from = 0; from < names.size(); from += TOPICS_PER_REQUEST) {
            var request = new CreateTopicsRequest();
            for (String name : names.subList(from, Math.min(names.size(), from + TOPICS_PER_REQUEST))) {
                request.topics()
                        .add(new CreateTopicsRequest.Topic()
                                .name(name)
                                .numPartitions(PARTITIONS_EACH)
                                .replicationFactor(REPLICAS));
            }
            assertThat(call(controller, request, request.apiKey().maxVersion()).topics())
                    .allSatisfy(topic -> assertThat(topic.errorCode()).isEqualTo(ErrorCode.NONE));
        }
    }

    /** Until each partition's leader, as the first of these brokers names it, is among them and answers ListOffsets. */
    void awaitLeadersAmong(List<Server> brokers) {
        awaitEach("every partition answers ListOffsets", topics -> {
            List<MetadataResponse.Topic> led =
                    describe(brokers.get(0), topics, it -> brokers.stream().anyMatch(by -> by.id() == it.leaderId()));
            return complete(brokers.stream()
                    .flatMap(broker -> endOffsets(
                            broker,
                            CONSUMER,
                            led.stream()
                                    .map(topic -> query(
                                            topic.name(),
                                            topic.partitions().stream()
                                                    .filter(it -> it.leaderId() == broker.id())
                                                    .mapToInt(it -> it.partitionIndex()))))));
        });
    }

    /** Until the broker answers ListOffsets from each of its replicas, as followers do for a debugging tool. */
    void awaitReplicasOn(Server broker) {
        awaitEach(
                "broker " + broker.id() + " answers for every replica",
                topics -> complete(endOffsets(
                        broker,
                        ReplicaIds.DEBUGGER,
                        topics.stream().map(topic -> query(topic, IntStream.range(0, PARTITIONS_EACH))))));
    }

    /** Until the broker lists every replica as in sync. */
    void awaitFullIsrs(Server broker) {
        awaitEach(
                "every replica is in sync",
                topics -> describe(broker, topics, it -> it.isrNodes().size() == REPLICAS).stream()
                        .map(topic -> topic.name())
                        .toList());
    }

    /** Each round asks about the topics that are left, and returns those that are done. */
    private void awaitEach(String what, Function<Set<String>, List<String>> round) {
        Set<String> left = new TreeSet<>(names);
        Patience.await(what)
                .atMost(LIMIT)
                .pollInterval(PAUSE)
                .ignoreException(UncheckedIOException.class)
                .until(() -> {
                    round.apply(left).forEach(left::remove);
                    return left.isEmpty();
                });
    }

    /** Those of the topics whose partitions all pass a test. */
    private static List<MetadataResponse.Topic> describe(
            Server broker, Set<String> topics, Predicate<MetadataResponse.Partition> test) {
        var request = new MetadataRequest()
                .allowAutoTopicCreation(false)
                .topics(topics.stream()
                        .map(name -> new MetadataRequest.Topic().name(name))
                        .toList());
        return call(broker, request, request.apiKey().maxVersion()).topics().stream()
                .filter(topic -> topic.partitions().size() == PARTITIONS_EACH
                        && topic.partitions().stream().allMatch(test))
                .toList();
    }

    private static ListOffsetsRequest.Topic query(String topic, IntStream partitions) {
        return new ListOffsetsRequest.Topic()
                .name(topic)
                .partitions(partitions
                        .mapToObj(index -> new ListOffsetsRequest.Partition()
                                .partitionIndex(index)
                                .timestamp(LATEST))
                        .toList());
    }

    /** A topic's name for each of its partitions that gives the right end offset. */
    private static Stream<String> endOffsets(Server broker, int asker, Stream<ListOffsetsRequest.Topic> queries) {
        var request = new ListOffsetsRequest().replicaId(asker).topics(queries.toList());
        return call(broker, request, LIST_OFFSETS_VERSION).topics().stream()
                .flatMap(topic -> topic.partitions().stream()
                        .filter(it -> it.errorCode() == ErrorCode.NONE && it.offset() == 0)
                        .map(it -> topic.name()));
    }

    private static List<String> complete(Stream<String> answers) {
        return answers.collect(groupingBy(topic -> topic, counting())).entrySet().stream()
                .filter(count -> count.getValue() == PARTITIONS_EACH)
                .map(Map.Entry::getKey)
                .toList();
    }

    private static <R extends Message> R call(Server broker, Request<R> request, int version) {
        try (Wire wire = new Wire(broker.port(), "many-topics")) {
            return wire.call(request, version);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
