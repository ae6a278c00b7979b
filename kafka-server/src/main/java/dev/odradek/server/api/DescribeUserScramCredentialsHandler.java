package dev.odradek.server.api;

import static dev.odradek.common.acl.AclOperation.DESCRIBE;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.DescribeUserScramCredentialsRequest;
import dev.odradek.protocol.message.DescribeUserScramCredentialsResponse;
import dev.odradek.protocol.message.DescribeUserScramCredentialsResponse.Credential;
import dev.odradek.protocol.message.DescribeUserScramCredentialsResponse.User;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.zk.ConfigEntity;
import dev.odradek.server.zk.ConfigStore;
import dev.odradek.server.zk.ZkException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lists the credentials in the users' znodes. Apache's kafka-configs asks for them whenever it describes a user. */
record DescribeUserScramCredentialsHandler(ConfigStore store, Executor blocking)
        implements ApiHandler<DescribeUserScramCredentialsRequest, DescribeUserScramCredentialsResponse> {
    /** The protocol numbers them from 1. */
    private static final List<String> MECHANISMS = List.of("SCRAM-SHA-256", "SCRAM-SHA-512");

    private static final Pattern ITERATIONS = Pattern.compile("(?:^|,)iterations=(\\d{1,9})(?:,|$)");

    @Override
    public ApiKey api() {
        return ApiKey.DESCRIBE_USER_SCRAM_CREDENTIALS;
    }

    @Override
    public Permission permission(DescribeUserScramCredentialsRequest request, int version) {
        return Permission.onCluster(DESCRIBE);
    }

    @Override
    public CompletableFuture<DescribeUserScramCredentialsResponse> handle(
            DescribeUserScramCredentialsRequest request, RequestContext context) {
        return CompletableFuture.supplyAsync(() -> describe(request), blocking);
    }

    @Override
    public DescribeUserScramCredentialsResponse refuse(
            DescribeUserScramCredentialsRequest request, ErrorCode error, int version) {
        return new DescribeUserScramCredentialsResponse().errorCode(error).errorMessage(null);
    }

    private DescribeUserScramCredentialsResponse describe(DescribeUserScramCredentialsRequest request) {
        Map<String, User> stored = readUsers();
        List<DescribeUserScramCredentialsRequest.User> asked = request.users();
        List<User> results = asked == null || asked.isEmpty()
                ? List.copyOf(stored.values())
                : asked.stream()
                        .map(DescribeUserScramCredentialsRequest.User::name)
                        .distinct()
                        .map(name -> stored.getOrDefault(
                                name,
                                new User()
                                        .user(name)
                                        .errorCode(ErrorCode.RESOURCE_NOT_FOUND)
                                        .errorMessage("This user has no SCRAM credential.")))
                        .toList();
        return new DescribeUserScramCredentialsResponse().errorMessage(null).results(results);
    }

    private Map<String, User> readUsers() {
        Map<String, User> users = new TreeMap<>();
        try {
            store.readAll(ConfigEntity.Type.USER).forEach((entity, values) -> {
                List<Credential> credentials = credentialsIn(values);
                String name = entity.name();
                if (entity.type() == ConfigEntity.Type.USER && name != null && !credentials.isEmpty()) {
                    users.put(name, new User().user(name).errorMessage(null).credentialInfos(credentials));
                }
            });
        } catch (ZkException e) {
            throw ConfigResources.unreachable(e);
        }
        return users;
    }

    private static List<Credential> credentialsIn(Map<String, String> values) {
        List<Credential> credentials = new ArrayList<>();
        for (int i = 0; i < MECHANISMS.size(); i++) {
            Matcher iterations = ITERATIONS.matcher(values.getOrDefault(MECHANISMS.get(i), ""));
            if (iterations.find()) {
                credentials.add(new Credential().mechanism(i + 1).iterations(Integer.parseInt(iterations.group(1))));
            }
        }
        return credentials;
    }
}
