package dev.odradek.server.api;

import static dev.odradek.common.acl.AclOperation.ALTER;
import static dev.odradek.common.acl.AclOperation.CLUSTER_ACTION;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.WriteTxnMarkersRequest;
import dev.odradek.protocol.message.WriteTxnMarkersResponse;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.replication.Markers;
import java.util.concurrent.CompletableFuture;

/** Ends transactions in the partitions led here, for their coordinator or for an operator. */
record WriteTxnMarkersHandler(Markers markers)
        implements BrokerApiHandler<WriteTxnMarkersRequest, WriteTxnMarkersResponse> {
    @Override
    public ApiKey api() {
        return ApiKey.WRITE_TXN_MARKERS;
    }

    @Override
    public Permission permission(WriteTxnMarkersRequest request, int version) {
        return access -> {
            if (!access.allowsOnCluster(ALTER)) {
                Permission.onCluster(CLUSTER_ACTION).demandOf(access);
            }
        };
    }

    @Override
    public CompletableFuture<WriteTxnMarkersResponse> handle(WriteTxnMarkersRequest request, RequestContext context) {
        return markers.write(request);
    }

    @Override
    public WriteTxnMarkersResponse refuse(WriteTxnMarkersRequest request, ErrorCode error, int version) {
        return Markers.refuse(request, error);
    }
}
