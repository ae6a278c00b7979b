package dev.odradek.clients.admin;

/** Options for {@link Admin#listTopics}. */
public final class ListTopicsOptions extends AbstractOptions<ListTopicsOptions> {
    private boolean listInternal;

    /** Whether to include topics such as {@code __consumer_offsets}. */
    public ListTopicsOptions listInternal(boolean listInternal) {
        this.listInternal = listInternal;
        return this;
    }

    public boolean shouldListInternal() {
        return listInternal;
    }
}
