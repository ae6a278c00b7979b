package dev.odradek.clients.admin;

/** Options for {@link Admin#alterClientQuotas}. */
public final class AlterClientQuotasOptions extends AbstractOptions<AlterClientQuotasOptions> {
    private boolean validateOnly;

    /** Has the broker check the request and change nothing. */
    public AlterClientQuotasOptions validateOnly(boolean validateOnly) {
        this.validateOnly = validateOnly;
        return this;
    }

    public boolean validateOnly() {
        return validateOnly;
    }
}
