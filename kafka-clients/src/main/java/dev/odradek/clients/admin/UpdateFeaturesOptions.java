package dev.odradek.clients.admin;

/** Options for {@link Admin#updateFeatures}. */
public final class UpdateFeaturesOptions extends AbstractOptions<UpdateFeaturesOptions> {
    private boolean validateOnly;

    /** Has the controller check the request and change nothing. */
    public UpdateFeaturesOptions validateOnly(boolean validateOnly) {
        this.validateOnly = validateOnly;
        return this;
    }

    public boolean validateOnly() {
        return validateOnly;
    }
}
