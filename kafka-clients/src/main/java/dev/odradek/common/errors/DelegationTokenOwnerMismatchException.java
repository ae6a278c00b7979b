package dev.odradek.common.errors;

/** The caller is neither the owner of the delegation token nor one of its renewers. */
public class DelegationTokenOwnerMismatchException extends ApiException {
    private static final long serialVersionUID = 1L;

    public DelegationTokenOwnerMismatchException(String message) {
        super(message);
    }
}
