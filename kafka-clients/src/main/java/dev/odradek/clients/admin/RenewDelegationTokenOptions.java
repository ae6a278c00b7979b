package dev.odradek.clients.admin;

/** Options for {@link Admin#renewDelegationToken}. */
public final class RenewDelegationTokenOptions extends AbstractOptions<RenewDelegationTokenOptions> {
    private long renewTimePeriodMs = -1;

    /** How long from now the token is to last. The default is the brokers' delegation.token.expiry.time.ms. */
    public RenewDelegationTokenOptions renewTimePeriodMs(long renewTimePeriodMs) {
        this.renewTimePeriodMs = renewTimePeriodMs;
        return this;
    }

    public long renewTimePeriodMs() {
        return renewTimePeriodMs;
    }
}
