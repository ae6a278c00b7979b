package dev.odradek.clients.admin;

/** Options for {@link Admin#alterConfigs} and {@link Admin#incrementalAlterConfigs}. */
public final class AlterConfigsOptions extends AbstractOptions<AlterConfigsOptions> {
    private boolean validateOnly;

    /** Has the broker check the request and change nothing. */
    public AlterConfigsOptions validateOnly(boolean validateOnly) {
        this.validateOnly = validateOnly;
        return this;
    }

    public boolean shouldValidateOnly() {
        return validateOnly;
    }
}
