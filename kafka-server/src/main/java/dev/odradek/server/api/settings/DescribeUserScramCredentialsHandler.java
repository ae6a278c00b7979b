package dev.odradek.server.api.settings;

import static dev.odradek.common.acl.AclOperation.DESCRIBE;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.DescribeUserScramCredentialsRequest;
import dev.odradek.protocol.message.DescribeUserScramCredentialsResponse;
import dev.odradek.protocol.message.DescribeUserScramCredentialsResponse.Credential;
import dev.odradek.protocol.message.DescribeUserScramCredentialsResponse.User;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.login.StoredCredentials;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.zk.ConfigStore;
import dev.odradek.server.zk.ZkException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Lists the credentials in the users' znodes. Apache's kafka-configs asks for them whenever it describes a user. */
record DescribeUserScramCredentialsHandler(ConfigStore store, Executor blocking)
        implements ApiHandler<DescribeUserScramCredentialsRequest, DescribeUserScramCredentialsResponse> {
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
        List<DescribeUserScramCredentialsRequest.User> asked = request.users();
        User refused = new User().errorCode(error).errorMessage(null);
        return new DescribeUserScramCredentialsResponse()
                .errorCode(error)
                .errorMessage(null)
                .results(Collections.nCopies(asked == null ? 0 : asked.size(), refused));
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
            new StoredCredentials(store).readAll().forEach((name, credentials) -> {
                List<Credential> shown = new ArrayList<>();
                credentials.forEach((scram, credential) ->
                        shown.add(new Credential().mechanism(scram.wireId()).iterations(credential.iterations())));
                users.put(name, new User().user(name).errorMessage(null).credentialInfos(shown));
            });
        } catch (ZkException e) {
            throw e.asRefusal();
        }
        return users;
    }
}
