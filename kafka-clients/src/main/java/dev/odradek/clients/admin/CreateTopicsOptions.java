package dev.odradek.clients.admin;

/** Options for {@link Admin#createTopics}. */
public final class CreateTopicsOptions extends AbstractOptions<CreateTopicsOptions> {
    private boolean validateOnly;

    /** Has the controller check the request and create nothing. */
    public CreateTopicsOptions validateOnly(boolean validateOnly) {
        this.validateOnly = validateOnly;
        return this;
    }

    public boolean shouldValidateOnly() {
        return validateOnly;
    }
}
