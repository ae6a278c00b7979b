package dev.odradek.clients.admin;

/** A new level for a feature. Level 0 removes it. */
public record FeatureUpdate(short maxVersionLevel, UpgradeType upgradeType) {
    /** Which way the level may move. */
    public enum UpgradeType {
        UPGRADE(1),
        SAFE_DOWNGRADE(2),
        /** Allowed even if it loses metadata. */
        UNSAFE_DOWNGRADE(3);

        private final byte code;

        UpgradeType(int code) {
            this.code = (byte) code;
        }

        public byte code() {
            return code;
        }
    }
}
