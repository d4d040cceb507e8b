package glow

import "github.com/pipeopt/pipeopt/pipeline"

// Options are Glow's 85 flags. SLS is SparseLengthsSum, an embedding look-up.
type Options struct {
	NumDevices                         pipeline.Option[int32]             `opt:"glow_num_devices" default:"1" host:"0" group:"generic" help:"How many devices to use; 0 asks the host"`
	ScanDevices                        pipeline.Option[bool]              `opt:"glow_scan_devices" host:"true" group:"generic" help:"Ask the host which devices can be used"`
	EnableQuantParamChanges            pipeline.Option[bool]              `opt:"glow_enable_quant_param_changes" default:"true" group:"generic" help:"Let optimizations change quantization parameters"`
	SaturateHost                       pipeline.Option[bool]              `opt:"glow_saturate_host" group:"generic" help:"Copy the network until all devices are busy"`
	DelayAndRecordConstantModification pipeline.Option[bool]              `opt:"glow_delay_and_record_constant_modification" group:"generic" help:"Fold constants late, and record the folding for export"`
	UseTrackedDummyQuantParams         pipeline.Option[bool]              `opt:"glow_use_tracked_dummy_quant_params" group:"generic" help:"Load placeholder quantization parameters that can be traced"`
	MaxActiveRequests                  pipeline.Option[int32]             `opt:"glow_max_active_requests,nokey" default:"48" min:"0" group:"generic" help:"Requests that may run at once"`
	MaxActiveRequestsPerInstance       pipeline.Option[int32]             `opt:"glow_max_active_requests_per_instance,nokey" default:"48" min:"0" group:"generic" help:"Requests that may run at once on one copy of a network"`
	MaxQueueSize                       pipeline.Option[int32]             `opt:"glow_max_queue_size,nokey" default:"200" min:"0" group:"generic" help:"Requests that may wait before more are refused"`
	ExecutorThreads                    pipeline.Option[int32]             `opt:"glow_executor_threads,nokey" default:"10" min:"0" group:"generic" help:"Threads that execute requests"`
	PartitionerEnableLoadBalance       pipeline.Option[bool]              `opt:"glow_partitioner_enable_load_balance" default:"true" group:"generic" help:"Balance work across partitions, not only memory"`
	SkipProvisioning                   pipeline.Option[bool]              `opt:"glow_skip_provisioning" group:"generic" help:"Do not load the network onto devices"`
	SinkTanhBelowConcat                pipeline.Option[bool]              `opt:"glow_sink_tanh_below_concat" group:"generic" help:"Move tanh from a concat's inputs to its result"`
	EnablePartialTensors               pipeline.Option[bool]              `opt:"glow_enable_partial_tensors,nokey" default:"true" group:"generic" help:"Allow inputs that are shorter than their type says"`
	UseCustomOpsForExport              pipeline.Option[bool]              `opt:"glow_use_custom_ops_for_export" default:"true" group:"generic" help:"Allow Glow's own operators in exported ONNX"`
	BackendSpecificOpts                pipeline.Option[map[string]string] `opt:"glow_backend_specific_opts" group:"generic" help:"Settings for the backend, as key=value,key=value"`

	GlobalFP16                 pipeline.Option[bool] `opt:"glow_global_fp16" group:"fp16" help:"Run the network in half precision"`
	SkipBiasFP32ToFP16Convert  pipeline.Option[bool] `opt:"glow_skip_bias_fp32tofp16_convert" group:"fp16" help:"Keep the biases of fully connected layers in single precision"`
	GlobalFP16Placeholders     pipeline.Option[bool] `opt:"glow_global_fp16_placeholders" group:"fp16" help:"Convert placeholders to half precision as well"`
	GlobalFP16Constants        pipeline.Option[bool] `opt:"glow_global_fp16_constants" default:"true" group:"fp16" help:"Convert constants to half precision as well"`
	GlobalFusedScaleOffsetFP16 pipeline.Option[bool] `opt:"glow_global_fused_scale_offset_fp16" group:"fp16" help:"Keep fused scales and offsets in half precision"`
	GlobalForceSLSFP16Accum    pipeline.Option[bool] `opt:"glow_global_force_sls_fp16_accum" default:"true" group:"fp16" help:"Accumulate SLS and SLWS in half precision"`
	ClipFP16                   pipeline.Option[bool] `opt:"glow_clip_fp16" group:"fp16" help:"Clip values to what half precision can hold"`
	ClipFP16SkipInputs         pipeline.Option[bool] `opt:"glow_clip_fp16_skip_inputs" default:"true" group:"fp16" help:"Do not clip the inputs of nodes"`
	ClipZeroScaleFP16          pipeline.Option[bool] `opt:"glow_clip_zero_scale_fp16" group:"fp16" help:"Let no quantization scale fall below 1/65504"`
	ClipQuantRangeToFP16       pipeline.Option[bool] `opt:"glow_clip_quant_range_to_fp16" group:"fp16" help:"Clip quantized ranges to what half precision can hold"`

	GlobalFusedScaleOffsetFP32 pipeline.Option[bool] `opt:"glow_global_fused_scale_offset_fp32" group:"fp32" help:"Keep fused scales and offsets in single precision"`

	DumpDebugTraces           pipeline.Option[bool]   `opt:"glow_dump_debug_traces,nokey" group:"debug" help:"Save traces of execution"`
	NumDebugTracesPerDump     pipeline.Option[int32]  `opt:"glow_num_debug_traces_per_dump,nokey" default:"100" group:"debug" help:"Traces that go into one file"`
	DumpGraph                 pipeline.Option[bool]   `opt:"glow_dump_graph,nokey" group:"debug" help:"Save the graph for inspection"`
	DumpGraphPath             pipeline.Option[string] `opt:"glow_dump_graph_path,nokey" default:"./" group:"debug" help:"Folder for saved graphs"`
	DumpInitialLoadedGraph    pipeline.Option[bool]   `opt:"glow_dump_initial_loaded_graph,nokey" group:"debug" help:"Save the graph before any change to it"`
	LogPartition              pipeline.Option[bool]   `opt:"glow_log_partition,nokey" default:"true" group:"debug" help:"Log how the network was partitioned"`
	DumpPartition             pipeline.Option[bool]   `opt:"glow_dump_partition,nokey" group:"debug" help:"Save the graph of each partition"`
	DumpCompilationLog        pipeline.Option[bool]   `opt:"glow_dump_compilation_log,nokey" group:"debug" help:"Save a log of the compilation"`
	DumpBackendSpecificIRJSON pipeline.Option[bool]   `opt:"glow_dump_backend_specific_ir_json,nokey" group:"debug" help:"Save the backend's IR as JSON"`

	SNNPartitioningNumCards              pipeline.Option[int32]  `opt:"glow_snn_partitioning_num_cards" default:"1" group:"sparsenn" help:"Cards to spread embedding tables over"`
	SNNPartitioningKBytesPerCard         pipeline.Option[int32]  `opt:"glow_snn_partitioning_kbytes_per_card" default:"1" group:"sparsenn" help:"Kilobytes of embedding tables that fit on a card"`
	SNNPartitioningNumCoresSLS           pipeline.Option[int32]  `opt:"glow_snn_partitioning_num_cores_sls" default:"1" group:"sparsenn" help:"Cores for each SLS partition"`
	SNNPartitioningNumCoresOther         pipeline.Option[int32]  `opt:"glow_snn_partitioning_num_cores_other" default:"1" group:"sparsenn" help:"Cores for each other partition"`
	UseSparseNNPartitioningScheme        pipeline.Option[bool]   `opt:"glow_use_sparsenn_partitioning_scheme" group:"sparsenn" help:"Partition by the SparseNN scheme"`
	SparseNNPartitioningAddSLSConcats    pipeline.Option[bool]   `opt:"glow_sparsenn_partitioning_add_sls_concats" group:"sparsenn" help:"Join a partition's SLS results into one output"`
	SparseNNPartitioningBalancePerfModel pipeline.Option[bool]   `opt:"glow_sparsenn_partitioning_balance_perf_model" group:"sparsenn" help:"Balance tables by a model of their cost"`
	SparseNNPartitioningPairLNWithSLS    pipeline.Option[bool]   `opt:"glow_sparsenn_partitioning_pair_ln_with_sls" group:"sparsenn" help:"Put a LayerNorm in the partition of the SLS that feeds it"`
	SparseNNPartitioningPairTileWithSLS  pipeline.Option[bool]   `opt:"glow_sparsenn_partitioning_pair_tile_with_sls" group:"sparsenn" help:"Put a Tile in the partition of the SLS that feeds it"`
	SparseNNPartitioningPairSLSWith      pipeline.Option[string] `opt:"glow_sparsenn_partitioning_pair_sls_with" group:"sparsenn" help:"Kinds of node to keep with their SLS, from LayerNorm,Tile,Concat,Tanh"`
	SparseNNPartitioningConcatSplitSize  pipeline.Option[int32]  `opt:"glow_sparsenn_partitioning_concat_split_size" default:"1" group:"sparsenn" help:"Inputs in each part of a split concat"`
	SparseNNParallelizeReshapeOnBatchDim pipeline.Option[bool]   `opt:"glow_sparsenn_parallelize_reshape_on_batch_dim" default:"true" group:"sparsenn" help:"Split reshapes by batch"`

	UseDAGOptimizer                             pipeline.Option[bool]   `opt:"glow_use_dag_optimizer" group:"dag-optimizer" help:"Run the DAG optimizer"`
	DAGOptimizerNumParallelChunks               pipeline.Option[int32]  `opt:"glow_dag_optimizer_num_parallel_chunks" default:"1" group:"dag-optimizer" help:"Parts that the DAG optimizer splits an operator into"`
	DAGOptimizerPlacementTaggingAlgorithm       pipeline.Option[string] `opt:"glow_dag_optimizer_placement_tagging_algorithm" default:"None" group:"dag-optimizer" help:"How the DAG optimizer places nodes"`
	DAGOptimizerParallelizationTaggingAlgorithm pipeline.Option[string] `opt:"glow_dag_optimizer_parallelization_tagging_algorithm" default:"None" group:"dag-optimizer" help:"How the DAG optimizer splits nodes"`

	UsePerPartitionICETConfig       pipeline.Option[bool]   `opt:"glow_use_per_partition_icet_config" group:"nnpi" help:"Configure ICE-T separately for each partition"`
	DumpNNPICompilerData            pipeline.Option[bool]   `opt:"glow_dump_nnpi_compiler_data,nokey" group:"nnpi" help:"Save the NNPI compiler's working files"`
	NNPISpecializeAllOneSLS         pipeline.Option[bool]   `opt:"glow_nnpi_specialize_all_one_sls" group:"nnpi" help:"Use a simpler SLS where every length is one"`
	DisableNNPITransforms           pipeline.Option[bool]   `opt:"glow_disable_nnpi_transforms" group:"nnpi" help:"Leave out NNPI's rewrites after lowering"`
	EnableNNPICustomIAKernels       pipeline.Option[bool]   `opt:"glow_enable_nnpi_custom_ia_kernels" group:"nnpi" help:"Use custom kernels on the IA cores"`
	EnableNNPICustomDSPKernels      pipeline.Option[bool]   `opt:"glow_enable_nnpi_custom_dsp_kernels" group:"nnpi" help:"Use custom kernels on the DSP"`
	InjectedIAOpKernelPath          pipeline.Option[string] `opt:"glow_injected_ia_op_kernel_path,file" group:"nnpi" help:"Library of IA kernels to inject; its content enters the key"`
	DumpCustomKernelFiles           pipeline.Option[bool]   `opt:"glow_dump_custom_kernel_files,nokey" group:"nnpi" help:"Save custom kernels once they are built"`
	NNPILowerAllBatchMatMul         pipeline.Option[bool]   `opt:"glow_nnpi_lower_all_batch_matmul" group:"nnpi" help:"Lower every batched matmul to plain ones"`
	NNPIAcceptUnarySLS              pipeline.Option[bool]   `opt:"glow_nnpi_accept_unary_sls" group:"nnpi" help:"Let NNPI take unary SLS nodes"`
	NNPINumParallelChunks           pipeline.Option[int32]  `opt:"glow_nnpi_num_parallel_chunks" group:"nnpi" help:"Parts to split an operator into; 0 leaves it to the backend's options"`
	NNPIModelParallelSplitAlignment pipeline.Option[int32]  `opt:"glow_nnpi_model_parallel_split_alignment" default:"1" group:"nnpi" help:"Size that model-parallel parts are a multiple of"`

	InterpreterLowerBatchMatMul        pipeline.Option[bool] `opt:"glow_interpreter_lower_batch_matmul" default:"true" group:"interpreter" help:"Lower batched matmuls for the interpreter"`
	InterpreterLowerLayerNormalization pipeline.Option[bool] `opt:"glow_interpreter_lower_layer_normalization" default:"true" group:"interpreter" help:"Lower LayerNorm for the interpreter"`

	TorchGlowImaginaryFlag pipeline.Option[bool] `opt:"torch_glow_imaginary_flag,nokey" group:"torch_glow" help:"Has no effect"`

	ONNXIFIBackend              pipeline.Option[string] `opt:"glow_onnxifi_backend" group:"onnxifi" help:"Backend to run ONNXIFI networks on"`
	SaveONNXIFIDAG              pipeline.Option[bool]   `opt:"glow_save_onnxifi_dag" group:"onnxifi" help:"Save the DAG after partitioning"`
	SaveONNXIFIDAGWithConstants pipeline.Option[bool]   `opt:"glow_save_onnxifi_dag_with_constants" group:"onnxifi" help:"Include constants in the saved DAG"`
	SaveONNXIFIDAGInZipMode     pipeline.Option[bool]   `opt:"glow_save_onnxifi_dag_in_zip_mode" group:"onnxifi" help:"Save the DAG as a zip archive"`
	SaveONNXIFIModel            pipeline.Option[bool]   `opt:"glow_save_onnxifi_model,nokey" group:"onnxifi" help:"Save the model before it is lowered"`
	SaveONNXIFIIO               pipeline.Option[bool]   `opt:"glow_save_onnxifi_io,nokey" group:"onnxifi" help:"Save the inputs and outputs of ONNXIFI calls"`

	AvailableDevices                pipeline.Option[string] `opt:"glow_available_devices" group:"runtime" help:"The ids of the devices to use, with commas between them"`
	NNPIMemory                      pipeline.Option[int32]  `opt:"glow_nnpi_memory" default:"16777216" min:"0" group:"runtime" help:"KiB of memory on an NNPI device"`
	NNPITimeoutMS                   pipeline.Option[int32]  `opt:"glow_nnpi_timeout_ms,nokey" min:"0" group:"runtime" help:"Milliseconds that an inference may take; 0 sets no limit"`
	InterpreterMemory               pipeline.Option[int32]  `opt:"glow_interpreter_memory" min:"0" group:"runtime" help:"KiB of memory on an interpreter device; 0 keeps the device's own figure"`
	CPUMemory                       pipeline.Option[int32]  `opt:"glow_cpu_memory" min:"0" group:"runtime" help:"KiB of memory on a CPU device; 0 keeps the device's own figure"`
	HabanaMemory                    pipeline.Option[int32]  `opt:"glow_habana_memory" default:"7340032" min:"0" group:"runtime" help:"KiB of memory on a Habana device"`
	NumCompilationThreads           pipeline.Option[int32]  `opt:"glow_num_compilation_threads,nokey" default:"1" min:"0" group:"runtime" help:"Functions that may be compiled at once"`
	EnableP2P                       pipeline.Option[bool]   `opt:"glow_enable_p2p" oldname:"enable-P2P" group:"runtime" help:"Let devices send data straight to each other"`
	EnableDRT                       pipeline.Option[bool]   `opt:"glow_enable_drt" oldname:"enable-DRT" group:"runtime" help:"Keep tensors on the device from one partition to the next"`
	DeviceInitTimeoutMS             pipeline.Option[int32]  `opt:"glow_device_init_timeout_ms,nokey" default:"5000" min:"0" group:"runtime" help:"Milliseconds that a device may take to start"`
	PartitionBigTableThresholdBytes pipeline.Option[uint64] `opt:"glow_partition_big_table_threshold_bytes" default:"104857600" group:"runtime" help:"Bytes past which the partitioner calls a table big"`
	EnableSanitizeInputs            pipeline.Option[int32]  `opt:"glow_enable_sanitize_inputs,nokey" min:"0" max:"100" group:"runtime" help:"Percentage of requests whose inputs are checked"`
}
