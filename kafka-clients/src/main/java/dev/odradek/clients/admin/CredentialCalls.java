package dev.odradek.clients.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.common.errors.ApiException;
import dev.odradek.common.errors.UnacceptableCredentialException;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.AlterUserScramCredentialsRequest;
import dev.odradek.protocol.message.AlterUserScramCredentialsRequest.Deletion;
import dev.odradek.protocol.message.AlterUserScramCredentialsRequest.Upsertion;
import dev.odradek.protocol.message.AlterUserScramCredentialsResponse;
import dev.odradek.protocol.message.DescribeUserScramCredentialsRequest;
import dev.odradek.protocol.message.DescribeUserScramCredentialsResponse;
import dev.odradek.security.sasl.Scram;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The calls that read and change SCRAM credentials. */
record CredentialCalls(ClusterLinks links, Deadline deadline) {
    CompletableFuture<Map<String, UserScramCredentialsDescription>> describe(@Nullable List<String> users) {
        var request = new DescribeUserScramCredentialsRequest()
                .users(
                        users == null || users.isEmpty()
                                ? null
                                : users.stream()
                                        .distinct()
                                        .map(name -> new DescribeUserScramCredentialsRequest.User().name(name))
                                        .toList());
        return links.loop()
                .retry(
                        "describing credentials",
                        deadline,
                        () -> links.sendToAny(request).thenApply(CredentialCalls::descriptions));
    }

    private static Map<String, UserScramCredentialsDescription> descriptions(
            DescribeUserScramCredentialsResponse response) {
        if (response.errorCode() != ErrorCode.NONE) {
            throw Errors.of(response.errorCode(), "credentials", response.errorMessage());
        }
        Map<String, UserScramCredentialsDescription> found = new LinkedHashMap<>();
        for (DescribeUserScramCredentialsResponse.User user : response.results()) {
            if (user.errorCode() != ErrorCode.NONE && user.errorCode() != ErrorCode.RESOURCE_NOT_FOUND) {
                throw Errors.of(user.errorCode(), user.user(), user.errorMessage());
            }
            List<ScramCredentialInfo> credentials = user.credentialInfos().stream()
                    .map(info -> new ScramCredentialInfo(
                            ScramMechanism.fromType((byte) info.mechanism()), info.iterations()))
                    .toList();
            found.put(user.user(), new UserScramCredentialsDescription(user.user(), credentials));
        }
        return found;
    }

    /** Salts on the caller's thread, since that takes milliseconds. Apache Kafka serves this at the controller only. */
    Map<String, CompletableFuture<Void>> alter(List<UserScramCredentialAlteration> alterations) {
        Set<String> users = new LinkedHashSet<>();
        Map<String, CompletableFuture<Void>> results = new LinkedHashMap<>();
        List<Upsertion> upsertions = new ArrayList<>();
        List<Deletion> deletions = new ArrayList<>();
        for (UserScramCredentialAlteration alteration : alterations) {
            users.add(alteration.user());
            try {
                if (alteration instanceof UserScramCredentialDeletion deletion) {
                    deletions.add(new Deletion()
                            .name(deletion.user())
                            .mechanism(deletion.mechanism().type()));
                } else {
                    upsertions.add(salted((UserScramCredentialUpsertion) alteration));
                }
            } catch (ApiException e) {
                results.put(alteration.user(), CompletableFuture.failedFuture(e));
            }
        }
        users.removeAll(results.keySet());
        ControllerCall call = new ControllerCall(links, deadline);
        results.putAll(links.loop().<String, Void>retryEach("changing credentials", deadline, users, open -> {
            var request = new AlterUserScramCredentialsRequest()
                    .upsertions(upsertions.stream()
                            .filter(upsertion -> open.containsKey(upsertion.name()))
                            .toList())
                    .deletions(deletions.stream()
                            .filter(deletion -> open.containsKey(deletion.name()))
                            .toList());
            return call.attempt(controller -> call.send(controller, request))
                    .thenAccept(response -> settle(response, open));
        }));
        return results;
    }

    private static Upsertion salted(UserScramCredentialUpsertion upsertion) {
        ScramCredentialInfo info = upsertion.credentialInfo();
        Scram scram = Scram.withWireId(info.mechanism().type())
                .orElseThrow(() -> Errors.of(ErrorCode.UNSUPPORTED_SASL_MECHANISM, upsertion.user()));
        String password = new String(upsertion.password(), UTF_8);
        if (password.isEmpty()
                || !Arrays.equals(password.getBytes(UTF_8), upsertion.password())
                || upsertion.salt().length == 0) {
            throw new UnacceptableCredentialException("A credential needs a salt, and a password that is UTF-8 text.");
        }
        if (!Scram.allowsIterations(info.iterations())) {
            throw new UnacceptableCredentialException(Scram.ITERATIONS_RULE);
        }
        return new Upsertion()
                .name(upsertion.user())
                .mechanism(scram.wireId())
                .iterations(info.iterations())
                .salt(upsertion.salt())
                .saltedPassword(scram.saltedPassword(password, upsertion.salt(), info.iterations()));
    }

    @SuppressWarnings("NullAway") // A future of Void completes with null.
    private static void settle(AlterUserScramCredentialsResponse response, Map<String, CompletableFuture<Void>> open) {
        for (AlterUserScramCredentialsResponse.User answer : response.results()) {
            CompletableFuture<Void> result = requireNonNull(open.get(answer.user()), "an answer about another user");
            if (answer.errorCode() == ErrorCode.NONE) {
                result.complete(null);
            } else {
                result.completeExceptionally(Errors.of(answer.errorCode(), answer.user(), answer.errorMessage()));
            }
        }
    }
}
