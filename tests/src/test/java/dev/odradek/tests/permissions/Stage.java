package dev.odradek.tests.permissions;

import static dev.odradek.protocol.ErrorCode.CONCURRENT_TRANSACTIONS;
import static dev.odradek.protocol.ErrorCode.NONE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.common.Uuid;
import dev.odradek.common.acl.AclOperation;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.Message;
import dev.odradek.protocol.Request;
import dev.odradek.protocol.message.CreateAclsRequest;
import dev.odradek.protocol.message.CreateDelegationTokenResponse;
import dev.odradek.protocol.message.DeleteAclsRequest;
import dev.odradek.protocol.message.DeleteGroupsRequest;
import dev.odradek.protocol.message.ExpireDelegationTokenRequest;
import dev.odradek.protocol.message.SaslAuthenticateRequest;
import dev.odradek.protocol.message.SaslHandshakeRequest;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Implementation;
import dev.odradek.tests.harness.Login;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.protocol.Wire;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Sets up scenes and ACLs on a shared secure broker, as its super user, and clears them away again. */
final class Stage implements AutoCloseable {
    private static final int LAST_CLIENT_VERSION_OF_ADD_PARTITIONS = 3;

    private final int port;
    private final Wire admin;
    private final List<Scene> scenes = new ArrayList<>();
    private final List<CreateAclsRequest.Creation> acls = new ArrayList<>();

    Stage(Implementation broker) throws IOException {
        port = Cluster.sharedSecure(broker).broker(0).port();
        admin = logIn(Login.ADMIN);
    }

    Wire admin() {
        return admin;
    }

    Wire connect(String clientId) throws IOException {
        return new Wire(port, clientId);
    }

    Wire logIn(String user) throws IOException {
        return logIn(user, "wire");
    }

    Wire logIn(String user, String clientId) throws IOException {
        Wire wire = connect(clientId);
        byte[] message = ("\0" + user + "\0" + Login.passwordOf(user)).getBytes(UTF_8);
        assertThat(wire.call(new SaslHandshakeRequest().mechanism("PLAIN")).errorCode())
                .isEqualTo(NONE);
        assertThat(wire.call(new SaslAuthenticateRequest().authBytes(message)).errorCode())
                .isEqualTo(NONE);
        return wire;
    }

    /** One scene for each prefix. */
    List<Scene> setUp(List<String> prefixes, boolean inEarnest) {
        List<Scene> names = prefixes.stream().map(Scene::named).toList();
        Map<String, Uuid> ids = new HashMap<>();
        var topics = names.stream()
                .flatMap(scene -> Stream.of(scene.topic(), scene.spareTopic()))
                .toList();
        admin.call(TopicSamples.create(topics)).topics().forEach(topic -> {
            assertThat(topic.errorCode()).as(topic.name()).isEqualTo(NONE);
            ids.put(topic.name(), topic.topicId());
        });
        succeed(GroupSamples.findCoordinator("any"));
        succeed(GroupSamples.findCoordinator("any").keyType(1));
        succeed(TransactionSamples.init(null));
        List<Scene> made =
                names.stream().map(scene -> fill(scene, inEarnest, ids)).toList();
        grant(made.stream()
                .map(scene -> SecuritySamples.aclOfUser(scene, AclOperation.READ))
                .toList());
        return made;
    }

    private Scene fill(Scene names, boolean inEarnest, Map<String, Uuid> ids) {
        succeed(RecordSamples.produce(names.topic()));
        succeed(GroupSamples.commit(names.group(), names.topic(), 1));
        long producerId =
                succeed(TransactionSamples.init(names.transactionalId())).producerId();
        CreateDelegationTokenResponse token = succeed(SecuritySamples.createToken(names));
        var scene = new Scene(
                names.prefix(),
                inEarnest,
                ids.get(names.topic()),
                ids.get(names.spareTopic()),
                producerId,
                new Scene.Token(token.tokenId(), Base64.getEncoder().encodeToString(token.hmac())));
        scenes.add(scene);
        succeed(TransactionSamples.addPartition(scene), LAST_CLIENT_VERSION_OF_ADD_PARTITIONS);
        return scene;
    }

    /** A broker applies a change of ACLs before it answers. */
    void grant(List<CreateAclsRequest.Creation> creations) {
        acls.addAll(creations);
        succeed(new CreateAclsRequest().creations(creations));
    }

    void revoke(List<CreateAclsRequest.Creation> creations) {
        succeed(new DeleteAclsRequest()
                .filters(creations.stream()
                        .map(acl -> new DeleteAclsRequest.Filter()
                                .resourceTypeFilter(acl.resourceType())
                                .resourceNameFilter(acl.resourceName())
                                .patternTypeFilter(acl.resourcePatternType())
                                .principalFilter(acl.principal())
                                .hostFilter(acl.host())
                                .operation(acl.operation())
                                .permissionType(acl.permissionType()))
                        .toList()));
    }

    <R extends Message> R succeed(Request<R> request) {
        return succeed(request, request.apiKey().maxVersion());
    }

    /** Coordinators and leaders may still be loading. */
    private <R extends Message> R succeed(Request<R> request, int version) {
        R first = admin.call(request, version);
        return errorsIn(first).isEmpty()
                ? first
                : Patience.await(request.apiKey().title()).until(() -> admin.call(request, version), response -> {
                    assertThat(errorsIn(response))
                            .as(request.apiKey().title())
                            .allMatch(error -> error.isRetriable() || error == CONCURRENT_TRANSACTIONS);
                    return errorsIn(response).isEmpty();
                });
    }

    private static Set<ErrorCode> errorsIn(Message response) {
        return Answer.of(response, Scene.BLANK).errors();
    }

    @Override
    public void close() throws IOException {
        try (admin) {
            revoke(acls);
            for (Scene scene : scenes) {
                admin.call(TransactionSamples.abort(scene));
                admin.call(new DeleteGroupsRequest().groupsNames(List.of(scene.group())));
                for (var token :
                        admin.call(SecuritySamples.describeTokens(scene)).tokens()) {
                    admin.call(new ExpireDelegationTokenRequest()
                            .hmac(token.hmac())
                            .expiryTimePeriodMs(-1));
                }
            }
            admin.call(TopicSamples.delete(scenes.stream()
                    .flatMap(scene -> Stream.of(scene.topic(), scene.spareTopic(), scene.missingTopic()))
                    .toList()));
        }
    }
}
