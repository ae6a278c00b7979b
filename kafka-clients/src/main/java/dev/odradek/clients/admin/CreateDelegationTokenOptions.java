package dev.odradek.clients.admin;

import dev.odradek.common.security.auth.KafkaPrincipal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Options for {@link Admin#createDelegationToken}. */
public final class CreateDelegationTokenOptions extends AbstractOptions<CreateDelegationTokenOptions> {
    private List<KafkaPrincipal> renewers = List.of();
    private @Nullable KafkaPrincipal owner;
    private long maxlifeTimeMs = -1;

    /** Who may renew and expire the token besides its owner. */
    public CreateDelegationTokenOptions renewers(List<KafkaPrincipal> renewers) {
        this.renewers = renewers;
        return this;
    }

    public List<KafkaPrincipal> renewers() {
        return renewers;
    }

    /** As whom the token logs in, if not as the caller. */
    public CreateDelegationTokenOptions owner(@Nullable KafkaPrincipal owner) {
        this.owner = owner;
        return this;
    }

    public Optional<KafkaPrincipal> owner() {
        return Optional.ofNullable(owner);
    }

    /** How long renewals can keep the token alive. The default and limit is the brokers' delegation.token.max.lifetime.ms. */
    public CreateDelegationTokenOptions maxlifeTimeMs(long maxlifeTimeMs) {
        this.maxlifeTimeMs = maxlifeTimeMs;
        return this;
    }

    public long maxlifeTimeMs() {
        return maxlifeTimeMs;
    }
}
