"""Object files for other processors and systems, as LLVM writes them."""

MODULE = """
source_filename = "rings"
@count = global i32 7
define i32 @rings() nounwind {
  %count = load i32, ptr @count
  ret i32 %count
}
"""


def object_file(triple):
    from llvmlite import binding  # only `make_samples.py` needs it

    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    machine = binding.Target.from_triple(triple).create_target_machine(codemodel="default")
    return machine.emit_object(binding.parse_assembly(MODULE))
