// Executes LLVM IR on expressions, at one vector length. The sides of a branch
// are merged, unless it steers a loop; then the caller chooses one.

#ifndef SVEFOLD_TOOLS_VERIFIER_EXECUTE_MACHINE_H
#define SVEFOLD_TOOLS_VERIFIER_EXECUTE_MACHINE_H

#include "tools/verifier/Behaviour.h"
#include "tools/verifier/Verify.h"
#include "tools/verifier/execute/Flow.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstVisitor.h"

namespace svefold::verify {

/// Chooses the path that an execution takes.
class Guide {
public:
  virtual ~Guide() = default;
  /// The side of a branch on \p Condition, or nothing to stop there.
  virtual std::optional<bool> decide(Expr Condition) = 0;
  /// Something simpler that equals \p E on this path.
  virtual Expr settle(Expr E) = 0;
  /// The initial \p Memory, with what this path takes it to hold.
  virtual Expr filled(Expr Memory) = 0;
};

/// What the executions of both functions at one length share.
struct Setting {
  Terms &T;
  const Question &Q;
  Flows &Order;
  const Deadline &End;
  /// The old function, whose attributes say what the inputs are.
  const llvm::Function &Source;
  unsigned VScale;
  /// Take a fused multiply-add that `contract` allows as its two steps.
  bool SplitsFused = false;
  /// Let a load pass the stores that metadata keeps apart from it.
  bool UsesTags = false;
  std::map<std::pair<const Form *, llvm::Type *>, Program> Programs;
  llvm::DenseMap<const llvm::GlobalValue *, unsigned> Globals{};

  size_t laneCount(llvm::Type *Ty) const;
  /// The scalar type of each lane.
  std::vector<llvm::Type *> laneTypes(llvm::Type *Ty) const;
};

/// How many bits a lane of \p Ty has; 0 if no word can hold it.
unsigned widthOf(llvm::Type *Ty);

class Machine : public llvm::InstVisitor<Machine, Cells> {
public:
  Machine(Setting &S, Guide &Path, bool IsOld, uint64_t WorkLimit);
  /// False if it stopped early; then Failure says why, unless the guide knows.
  bool run(llvm::Function &F, llvm::ArrayRef<Cells> Arguments);

  Behaviour Did;
  /// For the new function: the run of the old one.
  const Machine *Old = nullptr;
  std::string Failure;
  /// It stopped for want of time, or at the limit of its work.
  bool IsSpent = false;
  /// How often each loop's header ran, and how many back edges were taken. A
  /// recursive call counts as one.
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> Visits;
  unsigned Iterations = 0;
  /// It stops once it has taken more than this.
  unsigned MaxIterations = ~0U;

private:
  friend InstVisitor;
  using Instruction = llvm::Instruction;
  using Type = llvm::Type;
  using Value = llvm::Value;

  // Control.cpp
  using Conditions = llvm::SmallVector<Expr, 4>;
  /// A way into a block or out of the function, with the values that it brings.
  struct Edge {
    Conditions When;
    llvm::SmallVector<Cells, 2> Brings;
  };
  struct Frame {
    llvm::Function &F;
    const Flow &Order;
    Frame *Caller;
    llvm::DenseMap<const Value *, Cells> Values{};
    /// By the block that they enter; null for the returns.
    llvm::DenseMap<const llvm::BasicBlock *, Edge> Pending{};
  };
  Cells call(llvm::Function &F, llvm::ArrayRef<Cells> Arguments);
  void runBlocks(const llvm::Loop *L);
  void runBlock(llvm::BasicBlock &Block);
  void leave(Instruction &Last);
  void follow(const llvm::BasicBlock *To, Edge Way);
  void setPath(Conditions When);
  Cells get(Value *V);
  Cells constant(llvm::Constant *C);
  /// Stops, and gives a value that nothing will read.
  Cells fail(const llvm::Twine &What);
  void undefinedIf(Expr When, const char *Cause);
  Cell defined(Expr Bits) const { return {Bits, T.truth(false)}; }
  Cell choose(Expr If, Cell Then, Cell Else);
  Expr unspecified(unsigned Width, Expr Computed = nullptr,
                   Expr Kept = nullptr);
  /// \p C with some value in place of poison.
  Expr frozen(Cell C);

  // Instructions.cpp
  using LaneFunction = llvm::function_ref<Expr(llvm::ArrayRef<Expr>)>;
  /// Applies \p Compute to each lane. One lane alone stands beside any number.
  Cells eachLane(llvm::ArrayRef<llvm::ArrayRef<Cell>> Args,
                 LaneFunction Compute);
  Cells apply(Prim What, llvm::ArrayRef<llvm::ArrayRef<Cell>> Args, Type *From,
              Type *To);
  Cells select(llvm::ArrayRef<Cell> If, llvm::ArrayRef<Cell> Then,
               llvm::ArrayRef<Cell> Else);
  /// Within a LaneFunction: the lane is poison if \p When.
  void poisonIf(Expr When, const char *Cause);
  Expr overflows(unsigned Opcode, Expr A, Expr B, bool Signed);
  Expr binary(Instruction &I, Expr A, Expr B);
  Expr compare(llvm::CmpInst::Predicate Test, Expr A, Expr B, Type *Ty);
  Expr convert(llvm::CastInst &I, Expr A);
  Cells reinterpret(llvm::ArrayRef<Cell> From, unsigned Width);
  Cell lookUp(llvm::ArrayRef<Cell> Table, Expr Entries, Cell Index);
  Expr tableOf(llvm::ArrayRef<Cell> Lanes);
  void applyFastMath(Instruction &I, Cells &Result);
  size_t fieldStart(Type *Ty, llvm::ArrayRef<unsigned> Indices) const;
  Cells visitInstruction(Instruction &I);
  Cells visitUnaryOperator(llvm::UnaryOperator &I);
  Cells visitBinaryOperator(llvm::BinaryOperator &I);
  Cells visitCmpInst(llvm::CmpInst &I);
  Cells visitCastInst(llvm::CastInst &I);
  Cells visitSelectInst(llvm::SelectInst &I);
  Cells visitFreezeInst(llvm::FreezeInst &I);
  Cells visitGetElementPtrInst(llvm::GetElementPtrInst &I);
  Cells visitExtractElementInst(llvm::ExtractElementInst &I);
  Cells visitInsertElementInst(llvm::InsertElementInst &I);
  Cells visitShuffleVectorInst(llvm::ShuffleVectorInst &I);
  Cells visitExtractValueInst(llvm::ExtractValueInst &I);
  Cells visitInsertValueInst(llvm::InsertValueInst &I);

  // Calls.cpp
  Cells visitCallBase(llvm::CallBase &Call);
  std::optional<Cells> laneWiseCall(llvm::CallBase &Call, llvm::Intrinsic::ID,
                                    llvm::ArrayRef<Cells> Args);
  std::optional<Cells> movingCall(llvm::CallBase &Call, llvm::Intrinsic::ID,
                                  llvm::ArrayRef<Cells> Args);
  Cells opaqueCall(llvm::CallBase &Call, llvm::ArrayRef<Cells> Args);

  // Rows.cpp
  Cells rowCall(llvm::CallBase &Call, const Form &F,
                llvm::MutableArrayRef<Cells> Args);
  Cells runProgram(const Program &P, llvm::ArrayRef<Cells> Inputs);
  Cells acrossLanes(Prim What, llvm::ArrayRef<llvm::ArrayRef<Cell>> Args,
                    Type *From, Type *To);
  Cells compress(llvm::ArrayRef<Cell> Lanes, llvm::ArrayRef<Cell> Mask);
  Cell reduce(Prim What, llvm::ArrayRef<Cell> Lanes, Type *Ty);
  void leaveUnspecified(Cells &Result, llvm::ArrayRef<Cell> Predicate,
                        llvm::ArrayRef<Cell> Kept);

  // Memory.cpp
  /// What a private address points into.
  struct Object {
    /// Its key in Memories.
    unsigned Memory;
    /// For Touch::Through. Only an argument's object is seen by the caller.
    unsigned Through = 0;
    std::optional<uint64_t> Size;
    bool IsConstant = false;
  };
  struct StoreRecord {
    unsigned Memory, Tag;
    std::vector<Written> Lanes;
  };
  /// Where a lane lies: a choice of pointers makes several.
  struct Location {
    Expr Guard, Address, Base;
  };
  void openMemory(llvm::Function &F, llvm::ArrayRef<Cells> Arguments);
  Expr addObject(unsigned Number, uint64_t Size, llvm::Align Alignment);
  Expr addressOf(llvm::GlobalValue &G);
  void locate(Expr Guard, Expr Address, llvm::SmallVectorImpl<Location> &Found);
  /// Checks and records one lane, and gives its key in Memories.
  unsigned touch(const Location &At, unsigned Bytes, bool Writes);
  /// The address of each lane; \p Pointers is one, or one for each.
  std::vector<Expr> beginAccess(llvm::ArrayRef<Cell> Pointers,
                                llvm::ArrayRef<Cell> Mask, unsigned Bytes,
                                llvm::Align Alignment);
  Expr memoryForLoad(unsigned Memory);
  Cells load(llvm::ArrayRef<Cell> Pointers, llvm::ArrayRef<Cell> Mask,
             unsigned Width, llvm::Align Alignment,
             llvm::ArrayRef<Cell> Inactive = {});
  void store(llvm::ArrayRef<Cell> Data, llvm::ArrayRef<Cell> Pointers,
             llvm::ArrayRef<Cell> Mask, FloatKind Float, llvm::Align Alignment);
  Cells loadValue(Type *Ty, Cell Pointer, llvm::Align Alignment);
  void storeValue(Type *Ty, llvm::ArrayRef<Cell> Data, Cell Pointer,
                  llvm::Align Alignment);
  std::optional<Cells> memoryCall(llvm::CallBase &Call, llvm::Intrinsic::ID,
                                  llvm::ArrayRef<Cells> Args);
  /// Adds to \p Seen the memory that an unknown callee can reach, and forgets
  /// its content if \p Changes.
  void exposeMemory(llvm::SmallVectorImpl<Expr> &Seen, bool Changes);
  uint64_t bytesOf(llvm::TypeSize Size) const {
    return Size.getKnownMinValue() * (Size.isScalable() ? S.VScale : 1);
  }
  Cells allTrue(size_t Count) const {
    return Cells(Count, defined(T.truth(true)));
  }
  Cells visitAllocaInst(llvm::AllocaInst &I);
  Cells visitLoadInst(llvm::LoadInst &I);
  Cells visitStoreInst(llvm::StoreInst &I);

  Setting &S;
  Terms &T;
  const llvm::DataLayout &Layout;
  Guide &Path;
  bool IsOld, IsStopped = false, HasEnded = false;
  uint64_t WorkLimit;
  unsigned Depth = 0, Steps = 0, NumLocals = 0;
  Frame *Here = nullptr;
  Instruction *Current = nullptr;
  /// When the current block runs, and their conjunction.
  Conditions Reached;
  Expr Guard;
  Expr LanePoison = nullptr;

  std::map<unsigned, Expr> Memories, Initial;
  llvm::DenseMap<Expr, Object> Objects;
  std::vector<StoreRecord> Stores;
  /// The bytes from each base that may be read whatever the old function does.
  llvm::DenseMap<Expr, uint64_t> Readable;
  bool HasEscaped = false;
  /// When an SVE access is not aligned for its element. The hardware does not
  /// mind, so this excuses nothing but the new function's misalignment.
  llvm::SetVector<Expr> Unaligned;
  /// Any of the old function's.
  Expr Excuse = nullptr;
};

} // namespace svefold::verify

#endif
