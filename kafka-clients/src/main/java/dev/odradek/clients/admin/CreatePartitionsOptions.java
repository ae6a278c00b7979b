package dev.odradek.clients.admin;

/** Options for {@link Admin#createPartitions}. */
public final class CreatePartitionsOptions extends AbstractOptions<CreatePartitionsOptions> {
    private boolean validateOnly;

    /** Has the controller check the request and add nothing. */
    public CreatePartitionsOptions validateOnly(boolean validateOnly) {
        this.validateOnly = validateOnly;
        return this;
    }

    public boolean validateOnly() {
        return validateOnly;
    }
}
