package dev.odradek.tests.tools;

import static dev.odradek.tests.harness.Implementation.APACHE_3;
import static dev.odradek.tests.harness.Implementation.ODRADEK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.odradek.tests.harness.ApacheKafka;
import dev.odradek.tests.harness.Clients;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Implementation;
import dev.odradek.tests.harness.Listener;
import dev.odradek.tests.harness.Login;
import dev.odradek.tests.harness.Mechanism;
import dev.odradek.tests.harness.Patience;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryNTimes;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateDelegationTokenOptions;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.DescribeDelegationTokenOptions;
import org.apache.kafka.clients.admin.ExpireDelegationTokenOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RenewDelegationTokenOptions;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.DelegationTokenAuthorizationException;
import org.apache.kafka.common.errors.DelegationTokenNotFoundException;
import org.apache.kafka.common.errors.DelegationTokenOwnerMismatchException;
import org.apache.kafka.common.errors.InvalidPrincipalTypeException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnsupportedByAuthenticationException;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.token.delegation.DelegationToken;
import org.apache.zookeeper.CreateMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Delegation tokens on both servers, with both clients and tools. Each test has users of its own, by certificate. */
class DelegationTokensIT {
    @TempDir
    Path folder;

    private Cluster cluster;

    @ParameterizedTest
    @EnumSource(names = {"ODRADEK", "APACHE_3"})
    void aTokenLogsInAsItsOwnerUntilItIsRemoved(Implementation broker) {
        cluster = Cluster.sharedSecure(broker);
        allow("token-owner", AclOperation.CREATE, ResourceType.TOPIC, "by-token");
        DelegationToken token =
                create("token-owner", new CreateDelegationTokenOptions().renewers(List.of(user("token-renewer"))));
        Clients job = cluster.clients(login(token, Mechanism.SCRAM_SHA_512));

        eventually(() -> job.admin(creationOf("by-token")));
        assertRefused(job, creationOf("not-by-token"), TopicAuthorizationException.class);
        assertRefused(
                job,
                admin -> admin.createDelegationToken().delegationToken(),
                UnsupportedByAuthenticationException.class);
        assertRefused(
                cluster.clients(),
                admin -> admin.renewDelegationToken(token.hmac()).expiryTimestamp(),
                DelegationTokenOwnerMismatchException.class);

        Clients renewer = as("token-renewer");
        var forAMonth = new RenewDelegationTokenOptions().renewTimePeriodMs(30 * 86_400_000L);
        long expiryMs = renewer.admin(
                admin -> admin.renewDelegationToken(token.hmac(), forAMonth).expiryTimestamp());
        assertThat(expiryMs).isEqualTo(token.tokenInfo().maxTimestamp());

        renewer.admin(admin -> admin.expireDelegationToken(token.hmac()).expiryTimestamp());
        eventually(() -> assertRefused(job, creationOf("by-token"), SaslAuthenticationException.class));
        eventually(() -> assertRefused(
                renewer,
                admin -> admin.renewDelegationToken(token.hmac()).expiryTimestamp(),
                DelegationTokenNotFoundException.class));
    }

    @ParameterizedTest
    @EnumSource(names = {"ODRADEK", "APACHE_3"})
    void othersTokensTakeAnAcl(Implementation broker) {
        cluster = Cluster.sharedSecure(broker);
        var forClient = new CreateDelegationTokenOptions().owner(user("token-client"));
        var forAGroup = new CreateDelegationTokenOptions().renewers(List.of(new KafkaPrincipal("Group", "g")));
        assertRefused(
                as("token-agent"),
                admin -> admin.createDelegationToken(forClient).delegationToken(),
                DelegationTokenAuthorizationException.class);
        assertRefused(
                as("token-agent"),
                admin -> admin.createDelegationToken(forAGroup).delegationToken(),
                InvalidPrincipalTypeException.class);

        allow("token-agent", AclOperation.CREATE_TOKENS, ResourceType.USER, "User:token-client");
        eventually(() -> create("token-agent", forClient));
        String own = create("token-client", new CreateDelegationTokenOptions())
                .tokenInfo()
                .tokenId();
        assertThat(idsSeenBy("token-client")).hasSize(2);
        assertThat(idsSeenBy("token-agent")).hasSize(1).doesNotContain(own);
        assertThat(idsSeenBy("token-auditor")).isEmpty();

        allow("token-auditor", AclOperation.DESCRIBE, ResourceType.DELEGATION_TOKEN, own);
        eventually(() -> assertThat(idsSeenBy("token-auditor")).containsExactly(own));
        allow("token-auditor", AclOperation.DESCRIBE_TOKENS, ResourceType.USER, "User:token-client");
        eventually(() -> assertThat(idsSeenBy("token-auditor")).hasSize(2));
        var ofAgent = new DescribeDelegationTokenOptions().owners(List.of(user("token-agent")));
        List<DelegationToken> requested = as("token-auditor")
                .admin(admin -> admin.describeDelegationToken(ofAgent).delegationTokens());
        assertThat(requested)
                .singleElement()
                .extracting(token -> token.tokenInfo().tokenRequester())
                .isEqualTo(user("token-agent"));
    }

    @Test
    void anExpiredTokenAnUnknownOneAndAWrongPasswordFailAlike() {
        cluster = Cluster.sharedSecure(ODRADEK);
        DelegationToken token = create("token-loser", new CreateDelegationTokenOptions());
        String id = token.tokenInfo().tokenId();
        Login right = login(token, Mechanism.SCRAM_SHA_256);
        cluster.clients(right).admin(admin -> admin.describeCluster().clusterId());
        String wrongPassword = refusalOf(login(id, "guess", Mechanism.SCRAM_SHA_256));

        var now = new ExpireDelegationTokenOptions().expiryTimePeriodMs(0);
        as("token-loser")
                .admin(admin -> admin.expireDelegationToken(token.hmac(), now).expiryTimestamp());

        assertThat(idsSeenBy("token-loser")).containsExactly(id);
        assertThat(refusalOf(right)).isEqualTo(wrongPassword);
        assertThat(refusalOf(login("unknown", token.hmacAsBase64String(), Mechanism.SCRAM_SHA_256)))
                .isEqualTo(wrongPassword);
    }

    /** The two clusters have the same secret, so copying the znode does what a shared ZooKeeper would. */
    @ParameterizedTest
    @CsvSource({"ODRADEK, APACHE_3", "APACHE_3, ODRADEK"})
    void ourClientLogsInToOneServerWithTheOthersToken(Implementation issuer, Implementation other) throws Exception {
        cluster = Cluster.sharedSecure(issuer);
        DelegationToken token = create("token-traveller", new CreateDelegationTokenOptions());
        String id = token.tokenInfo().tokenId();
        String path = "/delegation_token/tokens/" + id;
        try (CuratorFramework from = zooKeeperOf(issuer);
                CuratorFramework to = zooKeeperOf(other)) {
            to.create().forPath(path, from.getData().forPath(path));
            to.create()
                    .withMode(CreateMode.PERSISTENT_SEQUENTIAL)
                    .forPath("/delegation_token/token_changes/token_change_", id.getBytes(UTF_8));
        }

        cluster = Cluster.sharedSecure(other);
        String connection = connection(login(token, Mechanism.SCRAM_SHA_256));
        Toolset ours = new OurTools(folder);
        eventually(() -> ours.run("topics --list " + connection).assertSucceeded());
        ours.run("delegation-tokens --describe " + connection).assertFailedWith("not by a token");
    }

    @Test
    void ourToolOnApachesServerPrintsWhatApachesToolDoesOnOurs() {
        try (ApacheTools apache = new ApacheTools(ApacheKafka.V3, folder)) {
            assertThat(transcript(new OurTools(folder), APACHE_3)).isEqualTo(transcript(apache, ODRADEK));
        }
    }

    @Test
    void ourToolPrintsJson() throws IOException {
        cluster = Cluster.sharedSecure(ODRADEK);
        String tool = "delegation-tokens --json " + connection(Login.of(Listener.SSL, "token-script"));
        Toolset ours = new OurTools(folder);
        ObjectMapper json = new ObjectMapper();

        JsonNode token = json.readTree(ours.run(tool + " --create --max-life-time-period 3600000")
                .assertSucceeded()
                .stdout());

        assertThat(token.get("owner").asText()).isEqualTo("User:token-script");
        assertThat(token.get("maxTimestamp").asLong()
                        - token.get("issueTimestamp").asLong())
                .isEqualTo(3_600_000);
        assertThat(json.readTree(ours.run(tool + " --describe").stdout())).containsExactly(token);
        String hmac = " --hmac " + token.get("hmac").asText();
        assertThat(ours.run(tool + " --renew" + hmac).stdout())
                .isEqualTo("{\"expiryTimestamp\":" + token.get("maxTimestamp") + "}\n");
        ours.run(tool + " --expire" + hmac).assertSucceeded();
        ours.run(tool + " --expire" + hmac).assertFailedWith("no token has this HMAC");
    }

    @Test
    void anAnonymousCallerIsToldToLogIn() {
        new OurTools(folder)
                .run("delegation-tokens --create --bootstrap-server "
                        + Cluster.shared().bootstrapServers())
                .assertFailedWith("needs a login");
    }

    /** A token's life, with what differs from run to run blanked out. */
    private List<String> transcript(Toolset tools, Implementation broker) {
        cluster = Cluster.sharedSecure(broker);
        String tool = "delegation-tokens " + connection(Login.of(Listener.SSL, "token-typist")) + " ";
        String created = tools.run(tool + "--create --max-life-time-period -1 --renewer-principal User:token-clerk")
                .assertSucceeded()
                .stdout();
        String[] row = created.lines().toList().get(5).split(" ", -1);
        Stream<String> later = Stream.of(
                        "--describe --owner-principal User:token-typist",
                        "--renew --renew-time-period 3600000 --hmac " + row[1],
                        "--expire --expiry-time-period -1 --hmac " + row[1])
                .map(action -> tools.run(tool + action).assertSucceeded().stdout());
        return Stream.concat(Stream.of(created), later)
                .map(text -> text.replace(row[0], "ID")
                        .replace(row[1], "HMAC")
                        .replaceAll("\\d", "0")
                        .strip())
                .toList();
    }

    private String connection(Login login) {
        Path settings = Folders.writeSettings(folder.resolve("client.properties"), login.settings());
        return "--bootstrap-server " + cluster.bootstrapServers(login.listener()) + " --command-config " + settings;
    }

    private Clients as(String name) {
        return cluster.clients(Login.of(Listener.SSL, name));
    }

    private DelegationToken create(String caller, CreateDelegationTokenOptions options) {
        return as(caller).admin(admin -> admin.createDelegationToken(options).delegationToken());
    }

    private List<String> idsSeenBy(String name) {
        return as(name).admin(admin -> admin.describeDelegationToken().delegationTokens()).stream()
                .map(token -> token.tokenInfo().tokenId())
                .toList();
    }

    private void allow(String name, AclOperation operation, ResourceType type, String resource) {
        var acl = new AclBinding(
                new ResourcePattern(type, resource, PatternType.LITERAL),
                new AccessControlEntry("User:" + name, "*", operation, AclPermissionType.ALLOW));
        cluster.clients().admin(admin -> admin.createAcls(List.of(acl)).all());
    }

    private String refusalOf(Login login) {
        Throwable failure = catchThrowable(() ->
                cluster.clients(login).admin(admin -> admin.describeCluster().clusterId()));
        return assertThat(failure)
                .rootCause()
                .isInstanceOf(SaslAuthenticationException.class)
                .actual()
                .getMessage();
    }

    private static <T> void assertRefused(Clients clients, Function<Admin, KafkaFuture<T>> call, Class<?> refusal) {
        assertThatThrownBy(() -> clients.admin(call)).rootCause().isInstanceOf(refusal);
    }

    private static void eventually(Runnable assertion) {
        Patience.await("the broker to learn of a change").untilAsserted(assertion::run);
    }

    private static Function<Admin, KafkaFuture<Void>> creationOf(String topic) {
        var dryRun = new CreateTopicsOptions().validateOnly(true);
        return admin -> admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1)), dryRun)
                .all();
    }

    private static Login login(DelegationToken token, Mechanism mechanism) {
        return login(token.tokenInfo().tokenId(), token.hmacAsBase64String(), mechanism);
    }

    private static Login login(String id, String password, Mechanism mechanism) {
        return Login.of(Listener.SASL_PLAINTEXT, mechanism, id)
                .with("sasl.jaas.config", mechanism.jaasEntry(id, password, "tokenauth=true"));
    }

    private static KafkaPrincipal user(String name) {
        return new KafkaPrincipal(KafkaPrincipal.USER_TYPE, name);
    }

    private static CuratorFramework zooKeeperOf(Implementation broker) {
        CuratorFramework client = CuratorFrameworkFactory.newClient(
                Cluster.sharedSecure(broker).zooKeepers().connectString(), new RetryNTimes(10, 100));
        client.start();
        return client;
    }
}
