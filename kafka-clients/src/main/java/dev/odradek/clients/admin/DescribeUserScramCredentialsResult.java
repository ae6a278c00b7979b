package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import dev.odradek.common.errors.ResourceNotFoundException;
import java.util.List;
import java.util.Map;

/** The result of {@link Admin#describeUserScramCredentials}. */
public final class DescribeUserScramCredentialsResult {
    private final KafkaFuture<Map<String, UserScramCredentialsDescription>> all;

    DescribeUserScramCredentialsResult(KafkaFuture<Map<String, UserScramCredentialsDescription>> all) {
        this.all = all;
    }

    /** A user who was asked for and has no credential is here with an empty list. */
    public KafkaFuture<Map<String, UserScramCredentialsDescription>> all() {
        return all;
    }

    /** Those who have a credential. */
    public KafkaFuture<List<String>> users() {
        return all.thenApply(found -> found.values().stream()
                .filter(user -> !user.credentialInfos().isEmpty())
                .map(UserScramCredentialsDescription::name)
                .toList());
    }

    /** Fails with a ResourceNotFoundException if the user has no credential. */
    public KafkaFuture<UserScramCredentialsDescription> description(String user) {
        return all.thenApply(found -> {
            UserScramCredentialsDescription description = found.get(user);
            if (description == null || description.credentialInfos().isEmpty()) {
                throw new ResourceNotFoundException("The user " + user + " has no SCRAM credential.");
            }
            return description;
        });
    }
}
