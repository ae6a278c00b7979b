package dev.odradek.server.api.settings;

import static dev.odradek.common.acl.AclOperation.ALTER;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.AlterUserScramCredentialsRequest;
import dev.odradek.protocol.message.AlterUserScramCredentialsRequest.Deletion;
import dev.odradek.protocol.message.AlterUserScramCredentialsRequest.Upsertion;
import dev.odradek.protocol.message.AlterUserScramCredentialsResponse;
import dev.odradek.protocol.message.AlterUserScramCredentialsResponse.User;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.security.sasl.Scram;
import dev.odradek.security.sasl.ScramCredential;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.login.StoredCredentials;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.zk.ConfigStore;
import dev.odradek.server.zk.ZkException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Sets and removes SCRAM credentials. Each user's changes are made or refused together. */
record AlterUserScramCredentialsHandler(ConfigStore store, Executor blocking)
        implements ApiHandler<AlterUserScramCredentialsRequest, AlterUserScramCredentialsResponse> {
    private record Changes(String user, List<Upsertion> upsertions, List<Deletion> deletions) {
        Changes(String user) {
            this(user, new ArrayList<>(), new ArrayList<>());
        }
    }

    @Override
    public ApiKey api() {
        return ApiKey.ALTER_USER_SCRAM_CREDENTIALS;
    }

    @Override
    public Permission permission(AlterUserScramCredentialsRequest request, int version) {
        return Permission.onCluster(ALTER);
    }

    @Override
    public CompletableFuture<AlterUserScramCredentialsResponse> handle(
            AlterUserScramCredentialsRequest request, RequestContext context) {
        return CompletableFuture.supplyAsync(
                () -> new AlterUserScramCredentialsResponse()
                        .results(byUser(request).stream().map(this::answer).toList()),
                blocking);
    }

    @Override
    public AlterUserScramCredentialsResponse refuse(
            AlterUserScramCredentialsRequest request, ErrorCode error, int version) {
        return new AlterUserScramCredentialsResponse()
                .results(byUser(request).stream()
                        .map(changes -> refusal(changes, new RefusedException(error)))
                        .toList());
    }

    private static List<Changes> byUser(AlterUserScramCredentialsRequest request) {
        Map<String, Changes> users = new LinkedHashMap<>();
        for (Deletion deletion : request.deletions()) {
            users.computeIfAbsent(deletion.name(), Changes::new).deletions.add(deletion);
        }
        for (Upsertion upsertion : request.upsertions()) {
            users.computeIfAbsent(upsertion.name(), Changes::new).upsertions.add(upsertion);
        }
        return List.copyOf(users.values());
    }

    private User answer(Changes changes) {
        try {
            make(changes);
            return new User().user(changes.user).errorMessage(null);
        } catch (RefusedException e) {
            return refusal(changes, e);
        } catch (ZkException e) {
            return refusal(changes, e.asRefusal());
        }
    }

    private static User refusal(Changes changes, RefusedException why) {
        return new User().user(changes.user).errorCode(why.error()).errorMessage(why.explanation());
    }

    private void make(Changes changes) {
        if (changes.user.isEmpty()) {
            throw new RefusedException(ErrorCode.UNACCEPTABLE_CREDENTIAL, "The name of a user may not be empty.");
        }
        Set<Scram> named = EnumSet.noneOf(Scram.class);
        changes.deletions.forEach(deletion -> claim(deletion.mechanism(), named));
        Set<Scram> deleted = Set.copyOf(named);
        Map<Scram, ScramCredential> added = new EnumMap<>(Scram.class);
        for (Upsertion upsertion : changes.upsertions) {
            Scram scram = claim(upsertion.mechanism(), named);
            added.put(scram, credential(scram, upsertion));
        }
        new StoredCredentials(store).alter(changes.user, added, deleted);
    }

    private static Scram claim(int wireId, Set<Scram> named) {
        Scram scram = Scram.withWireId(wireId)
                .orElseThrow(() -> new RefusedException(
                        ErrorCode.UNSUPPORTED_SASL_MECHANISM, "A credential is for SCRAM-SHA-256 or SCRAM-SHA-512."));
        if (!named.add(scram)) {
            throw new RefusedException(
                    ErrorCode.DUPLICATE_RESOURCE, "This user's " + scram.mechanismName() + " is named twice.");
        }
        return scram;
    }

    private static ScramCredential credential(Scram scram, Upsertion upsertion) {
        if (!Scram.allowsIterations(upsertion.iterations())) {
            throw new RefusedException(ErrorCode.UNACCEPTABLE_CREDENTIAL, Scram.ITERATIONS_RULE);
        }
        if (upsertion.salt().length == 0 || upsertion.saltedPassword().length != scram.hashBytes()) {
            throw new RefusedException(
                    ErrorCode.UNACCEPTABLE_CREDENTIAL,
                    "A credential needs a salt, and a salted password of " + scram.hashBytes() + " bytes.");
        }
        return scram.credential(upsertion.saltedPassword(), upsertion.salt(), upsertion.iterations());
    }
}
