package dev.odradek.common.errors;

/** An offset cannot be deleted while a member of the group reads its topic. */
public class GroupSubscribedToTopicException extends ApiException {
    private static final long serialVersionUID = 1L;

    public GroupSubscribedToTopicException(String message) {
        super(message);
    }
}
