package dev.odradek.tests.permissions;

import static dev.odradek.protocol.ErrorCode.INVALID_TOPIC_EXCEPTION;
import static dev.odradek.protocol.ErrorCode.NONE;
import static dev.odradek.protocol.ErrorCode.STALE_CONTROLLER_EPOCH;
import static dev.odradek.protocol.ErrorCode.TOPIC_AUTHORIZATION_FAILED;
import static dev.odradek.protocol.ErrorCode.TRANSACTIONAL_ID_AUTHORIZATION_FAILED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.protocol.Message;
import dev.odradek.protocol.Messages;
import dev.odradek.protocol.Request;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.ApiVersionsRequest;
import dev.odradek.protocol.message.DescribeClusterRequest;
import dev.odradek.protocol.message.FetchRequest;
import dev.odradek.protocol.message.FetchResponse;
import dev.odradek.protocol.message.SaslHandshakeRequest;
import dev.odradek.protocol.message.UpdateMetadataRequest;
import dev.odradek.tests.harness.Implementation;
import dev.odradek.tests.harness.Login;
import dev.odradek.tests.protocol.Wire;
import java.io.IOException;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Walks the APIs that the broker advertises, with requests that would do damage if they got through. */
class EveryApiIT {
    private static final String WITHOUT_ACLS = Login.NUMBERED_USERS.get(2);
    private static final String BROKERS_CLIENT_ID = "broker-0";

    private static Stage stage;
    private static Scene scene;
    private static List<String> stateAtFirst;

    @BeforeAll
    static void setTheScene() throws IOException {
        stage = new Stage(Implementation.UNDER_TEST);
        scene = stage.setUp(List.of("walk-secret-"), true).get(0);
        stateAtFirst = state();
    }

    @AfterEach
    void nothingHasChanged() {
        assertThat(state()).isEqualTo(stateAtFirst);
    }

    @AfterAll
    static void clearTheScene() throws IOException {
        stage.close();
    }

    @Test
    void everyAdvertisedVersionHasASampleOrNeedsNoPermission() {
        Set<String> advertised = new TreeSet<>();
        for (var api : stage.admin()
                .call(new ApiVersionsRequest().clientSoftwareName("wire").clientSoftwareVersion("1"))
                .apiKeys()) {
            ApiKey key = ApiKey.forId(api.apiKey());
            if (!Samples.WITHOUT_PERMISSION.containsKey(key)) {
                IntStream.rangeClosed(api.minVersion(), api.maxVersion())
                        .forEach(version -> advertised.add(key + " v" + version));
            }
        }
        Set<String> sampled = new TreeSet<>();
        Samples.ALL.forEach(sample -> sample.versions().forEach(version -> sampled.add(sample.api() + " v" + version)));
        // Before version 3 a token is always the caller's own, for which a login is enough.
        IntStream.range(0, 3).forEach(version -> sampled.add(ApiKey.CREATE_DELEGATION_TOKEN + " v" + version));
        assertThat(sampled).containsExactlyInAnyOrderElementsOf(advertised);
    }

    @ParameterizedTest(name = "after a handshake: {0}")
    @ValueSource(booleans = {false, true})
    void beforeLoginARequestGetsTheConnectionClosedAndNoAnswer(boolean afterHandshake) throws IOException {
        Sample describeCluster = Sample.filtered(any -> new DescribeClusterRequest());
        for (Sample sample :
                Stream.concat(Samples.ALL.stream(), Stream.of(describeCluster)).toList()) {
            for (int version : List.of(sample.first(), sample.last())) {
                try (Wire wire = stage.connect(BROKERS_CLIENT_ID)) {
                    if (afterHandshake) {
                        assertThat(wire.call(new SaslHandshakeRequest().mechanism("PLAIN"))
                                        .errorCode())
                                .isEqualTo(NONE);
                    }
                    wire.send(sample.request().apply(scene), version);
                    assertThat(wire.getsClosed()).as("%s v%d", sample, version).isTrue();
                }
            }
        }
    }

    @ParameterizedTest(name = "with the client id {0}")
    @ValueSource(strings = {"wire", BROKERS_CLIENT_ID})
    void withoutItsPermissionEveryRequestIsRefusedAndLearnsNothing(String clientId) throws IOException {
        Scene absent = scene.under("walk-absent-");
        try (Wire wire = stage.logIn(WITHOUT_ACLS, clientId)) {
            for (Sample sample : Samples.ALL) {
                for (int version : sample.versions()) {
                    String title = sample + " v" + version;
                    Request<?> request = sample.request().apply(scene);
                    Message response = wire.call(request, version);
                    Answer answer = Answer.of(response, scene);

                    assertThat(answer).as(title).matches(sample::isRefusedBy, "is refused with " + sample.refusal());
                    assertThat(answer.errors()).as(title).isSubsetOf(sample.refusal());
                    assertThat(secretsIn(response, version)).as(title).isSubsetOf(secretsIn(request, version));
                    assertThat(answer)
                            .as(title + ", beside one about names that do not exist")
                            .isEqualTo(sample.ask(wire, absent, version));
                }
            }
        }
    }

    @Test
    void aRefusedProduceWithoutAcknowledgementGetsTheConnectionClosed() throws IOException {
        try (Wire wire = stage.logIn(WITHOUT_ACLS)) {
            wire.send(RecordSamples.produce(scene.topic()).acks(0), ApiKey.PRODUCE.maxVersion());
            assertThat(wire.getsClosed()).isTrue();
        }
    }

    @Test
    void aTransactionalBatchWithoutItsIdIsRefusedEvenToASuperUser() {
        var response = stage.admin().call(TransactionSamples.produce(scene).transactionalId(null));
        assertThat(Wire.only(response).errorCode()).isEqualTo(TRANSACTIONAL_ID_AUTHORIZATION_FAILED);
    }

    @Test
    void describingTheClusterShowsNoOperationToACallerWithoutAny() throws IOException {
        try (Wire wire = stage.logIn(WITHOUT_ACLS)) {
            var response = wire.call(new DescribeClusterRequest().includeClusterAuthorizedOperations(true));
            assertThat(response.brokers()).hasSize(1);
            assertThat(response.clusterAuthorizedOperations()).isZero();
        }
    }

    @Test
    void aFetchSessionDoesNotOutlastItsAcl() throws IOException {
        Scene own = stage.setUp(List.of("walk-session-"), true).get(0);
        String user = Login.NUMBERED_USERS.get(0);
        var acl = List.of(Rule.allow(AclOperation.READ, ResourceType.TOPIC).toCreation(user, own));
        stage.grant(acl);
        try (Wire wire = stage.logIn(user)) {
            FetchResponse opened = wire.call(RecordSamples.fetch(own, -1).sessionEpoch(0));
            assertThat(Wire.valuesIn(Wire.only(opened))).containsExactly("record");
            FetchRequest atTheEnd =
                    RecordSamples.fetch(own, -1).sessionId(opened.sessionId()).sessionEpoch(1);
            atTheEnd.topics().get(0).partitions(List.of(Wire.at(1)));
            assertThat(Answer.of(wire.call(atTheEnd), own).errors()).isEmpty();

            stage.revoke(acl);
            stage.succeed(RecordSamples.produce(own.topic()).acks(-1));
            var next = wire.call(new FetchRequest()
                    .sessionId(opened.sessionId())
                    .sessionEpoch(2)
                    .minBytes(1)
                    .maxWaitMs(60_000));

            assertThat(Wire.only(next).errorCode()).isEqualTo(TOPIC_AUTHORIZATION_FAILED);
            assertThat(Wire.valuesIn(Wire.only(next))).isEmpty();
        }
    }

    @Test
    void aCollisionOfNamesDoesNotRevealTheOtherTopic() throws IOException {
        Scene other = stage.setUp(List.of("walk.hidden-"), true).get(0);
        Scene own = Scene.named("walk_hidden-");
        String user = Login.NUMBERED_USERS.get(1);
        stage.grant(List.of(Rule.allow(AclOperation.ALL, ResourceType.TOPIC).toCreation(user, own)));
        try (Wire wire = stage.logIn(user)) {
            var result = wire.call(TopicSamples.create(List.of(own.topic())))
                    .topics()
                    .get(0);
            assertThat(result.errorCode()).isEqualTo(INVALID_TOPIC_EXCEPTION);
            assertThat(result.errorMessage()).contains("collides").doesNotContain(other.topic());
        }
    }

    @Test
    void clusterActionLetsABrokerCreateTopicsOnlyUnderABrokersClientId() throws IOException {
        var request = TopicSamples.create(List.of(scene.missingTopic())).validateOnly(true);
        try (Wire asClient = stage.logIn(Login.BROKER);
                Wire asBroker = stage.logIn(Login.BROKER, BROKERS_CLIENT_ID)) {
            assertThat(asClient.call(request).topics().get(0).errorCode()).isEqualTo(TOPIC_AUTHORIZATION_FAILED);
            assertThat(asBroker.call(request).topics().get(0).errorCode()).isEqualTo(NONE);
        }
    }

    @Test
    void onlyABrokersRequestMayGrowWithTheCluster() throws IOException {
        var huge = new UpdateMetadataRequest()
                .controllerEpoch(-1)
                .topicStates(List.of(new UpdateMetadataRequest.Topic()
                        .partitionStates(List.of(
                                new UpdateMetadataRequest.Partition().replicas(Collections.nCopies(300_000, 0))))));
        try (Wire broker = stage.logIn(Login.BROKER);
                Wire visitor = stage.logIn(WITHOUT_ACLS)) {
            assertThat(broker.call(huge).errorCode()).isEqualTo(STALE_CONTROLLER_EPOCH);
            visitor.send(huge, ApiKey.UPDATE_METADATA.maxVersion());
            assertThat(visitor.getsClosed()).isTrue();
        }
    }

    private static List<String> secretsIn(Message message, int version) {
        String bytes = hex(message, version);
        Stream<String> names = Stream.of(
                        scene.topic(),
                        scene.spareTopic(),
                        scene.group(),
                        scene.transactionalId(),
                        scene.user(),
                        scene.token().id())
                .map(name -> HexFormat.of().formatHex(name.getBytes(UTF_8)));
        Stream<String> ids = Stream.of(scene.topicId(), scene.spareId())
                .map(id -> HexFormat.of().toHexDigits(id.getMostSignificantBits()));
        return Stream.concat(names, ids).filter(bytes::contains).toList();
    }

    /** All that the super user is shown of what the samples would change. */
    private static List<String> state() {
        return Stream.<Request<?>>of(
                        TopicSamples.describe(scene.topic()),
                        TopicSamples.describe(scene.spareTopic()),
                        TopicSamples.describe(scene.missingTopic()),
                        RecordSamples.fetch(scene, -1),
                        RecordSamples.listOffsets(scene, -1),
                        RecordSamples.describeProducers(scene),
                        GroupSamples.describe(scene),
                        GroupSamples.fetchOffset(scene).requireStable(true),
                        TransactionSamples.describe(scene),
                        SettingSamples.describe(SettingSamples.TOPIC, scene.topic()),
                        SettingSamples.describeQuotas(scene),
                        SecuritySamples.describeAcls(scene),
                        SecuritySamples.describeCredentials(scene),
                        SecuritySamples.describeTokens(scene))
                .map(request -> request.apiKey() + " "
                        + hex(stage.admin().call(request), request.apiKey().maxVersion()))
                .toList();
    }

    private static String hex(Message message, int version) {
        return HexFormat.of().formatHex(Messages.toBytes(message, version));
    }
}
