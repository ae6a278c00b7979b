package dev.odradek.clients.admin;

/** Options for {@link Admin#deleteRecords}. */
public final class DeleteRecordsOptions extends AbstractOptions<DeleteRecordsOptions> {}
