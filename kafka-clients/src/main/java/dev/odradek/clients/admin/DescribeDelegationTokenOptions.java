package dev.odradek.clients.admin;

import dev.odradek.common.security.auth.KafkaPrincipal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Options for {@link Admin#describeDelegationToken}. */
public final class DescribeDelegationTokenOptions extends AbstractOptions<DescribeDelegationTokenOptions> {
    private @Nullable List<KafkaPrincipal> owners;

    /** Only the tokens that one of these owns, requested or may renew; null for all. */
    public DescribeDelegationTokenOptions owners(@Nullable List<KafkaPrincipal> owners) {
        this.owners = owners;
        return this;
    }

    public @Nullable List<KafkaPrincipal> owners() {
        return owners;
    }
}
