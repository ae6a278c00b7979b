package dev.odradek.tools.configs;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.UserScramCredentialsDescription;
import dev.odradek.tools.cli.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;

/** The SCRAM credentials of users, through the brokers. All else is left to {@link AdminQuotas}. */
public record AdminCredentials(Admin admin) implements ConfigAccess {
    @Override
    public List<Description> describe(Selection selection) throws ExecutionException, InterruptedException {
        List<Description> descriptions = new ArrayList<>(new AdminQuotas(admin).describe(selection));
        String name = selection.first().name();
        if (selection.isUsers() && (name != null || selection.first().any())) {
            new TreeMap<>(admin.describeUserScramCredentials(name == null ? List.of() : List.of(name))
                            .all()
                            .get())
                    .values().stream()
                            .filter(user -> !user.credentialInfos().isEmpty())
                            .forEach(user -> descriptions.add(describe(user)));
        }
        return descriptions;
    }

    private static Description describe(UserScramCredentialsDescription user) {
        Map<String, String> values = new TreeMap<>();
        user.credentialInfos()
                .forEach(info -> values.put(info.mechanism().mechanismName(), "iterations=" + info.iterations()));
        String line = "SCRAM credential configs for user-principal '" + user.name() + "' are "
                + values.entrySet().stream().map(Object::toString).collect(Collectors.joining(", "));
        return Description.ofValues(Selection.of(EntityType.USER, user.name()), line, values);
    }

    @Override
    public String alter(Selection entity, Alteration alteration) throws ExecutionException, InterruptedException {
        Optional<CredentialChange> change = CredentialChange.in(entity, alteration);
        if (change.isEmpty()) {
            return new AdminQuotas(admin).alter(entity, alteration);
        }
        if (change.get().rest().isPresent()) {
            throw new ToolException(
                    "Brokers change credentials and quotas in separate steps. Give one kind at a time.");
        }
        admin.alterUserScramCredentials(change.get().forAdmin()).all().get();
        return entity.completion();
    }
}
