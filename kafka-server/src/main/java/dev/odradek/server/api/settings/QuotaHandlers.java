package dev.odradek.server.api.settings;

import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.quota.StoredQuotas;
import java.util.List;
import java.util.concurrent.Executor;

/** The handlers that show and change quotas. */
public final class QuotaHandlers {
    private QuotaHandlers() {}

    public static List<ApiHandler<?, ?>> of(StoredQuotas quotas, Executor workers) {
        return List.of(new DescribeClientQuotasHandler(quotas, workers), new AlterClientQuotasHandler(quotas, workers));
    }
}
