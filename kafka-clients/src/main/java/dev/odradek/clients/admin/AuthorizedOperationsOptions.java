package dev.odradek.clients.admin;

/** The options of a call that can also tell what the caller may do with what it describes. */
public abstract class AuthorizedOperationsOptions<T extends AuthorizedOperationsOptions<T>> extends AbstractOptions<T> {
    private boolean includeAuthorizedOperations;

    @SuppressWarnings("unchecked")
    public T includeAuthorizedOperations(boolean includeAuthorizedOperations) {
        this.includeAuthorizedOperations = includeAuthorizedOperations;
        return (T) this;
    }

    public boolean includeAuthorizedOperations() {
        return includeAuthorizedOperations;
    }
}
