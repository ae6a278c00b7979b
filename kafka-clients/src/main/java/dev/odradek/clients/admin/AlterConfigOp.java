package dev.odradek.clients.admin;

/** One change to a setting, for {@link Admin#incrementalAlterConfigs}. */
public record AlterConfigOp(ConfigEntry configEntry, OpType opType) {
    /** What is done with the entry. The order is that of the protocol's numbers. */
    public enum OpType {
        SET,
        /** Returns the setting to what it inherits. The entry's value is not used. */
        DELETE,
        /** Adds the items that a list lacks. */
        APPEND,
        /** Takes items out of a list. */
        SUBTRACT;

        @SuppressWarnings("EnumOrdinal")
        public byte id() {
            return (byte) ordinal();
        }
    }
}
