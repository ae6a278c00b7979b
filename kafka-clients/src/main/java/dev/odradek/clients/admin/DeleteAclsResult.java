package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import dev.odradek.common.acl.AclBinding;
import dev.odradek.common.acl.AclBindingFilter;
import dev.odradek.common.errors.ApiException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The result of {@link Admin#deleteAcls}. */
public record DeleteAclsResult(Map<AclBindingFilter, KafkaFuture<FilterResults>> values) {
    /** An ACL that a filter matched. The exception is null if it was removed. */
    public record FilterResult(AclBinding binding, @Nullable ApiException exception) {}

    public record FilterResults(List<FilterResult> values) {}

    /** The ACLs that were removed. Fails if any that matched was not. */
    public KafkaFuture<Collection<AclBinding>> all() {
        return Results.allValues(values).thenApply(byFilter -> {
            Collection<AclBinding> removed = new ArrayList<>();
            for (FilterResults matches : byFilter.values()) {
                for (FilterResult match : matches.values()) {
                    if (match.exception() != null) {
                        throw match.exception();
                    }
                    removed.add(match.binding());
                }
            }
            return removed;
        });
    }
}
