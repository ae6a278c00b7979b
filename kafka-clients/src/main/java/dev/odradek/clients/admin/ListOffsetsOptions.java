package dev.odradek.clients.admin;

import dev.odradek.common.IsolationLevel;

/** Options for {@link Admin#listOffsets}. */
public final class ListOffsetsOptions extends AbstractOptions<ListOffsetsOptions> {
    private final IsolationLevel isolationLevel;

    public ListOffsetsOptions() {
        this(IsolationLevel.READ_UNCOMMITTED);
    }

    public ListOffsetsOptions(IsolationLevel isolationLevel) {
        this.isolationLevel = isolationLevel;
    }

    public IsolationLevel isolationLevel() {
        return isolationLevel;
    }
}
