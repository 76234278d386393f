#include "io/amber/keywords.hpp"

#include <fmt/format.h>

#include <string>

#include "core/error.hpp"
#include "io/amber/text.hpp"
#include "io/files/names.hpp"

namespace lilliput::io::amber {
namespace {

std::string_view name_of(std::string_view entry) { return entry.substr(0, entry.find('=')); }

std::string advice_for_unknown(const Namelist& namelist, const std::string& key) {
  std::string advice = "check its spelling against docs/mdin.md, which lists every keyword";
  std::size_t nearest = 3;
  for (const Keywords& group : known_keywords()) {
    for (const std::string_view entry : words(group.names)) {
      const std::size_t distance = edit_distance(key, name_of(entry));
      if (distance == 0) return fmt::format("move it to &{}", group.namelist);
      if (distance < nearest && group.namelist == namelist.name) {
        nearest = distance;
        advice = fmt::format("did you mean {}?", name_of(entry));
      }
    }
  }
  return advice;
}

void refuse_unless_off(const Namelist& namelist, std::string_view entry, std::string_view subject) {
  const std::string_view key = name_of(entry);
  std::string remedy = "remove it";
  if (key.size() < entry.size()) {
    const std::string_view off = entry.substr(key.size() + 1);
    const auto number = parse_real(off);
    if (number ? namelist.real(key, 0) == *number : namelist.text(key).empty()) return;
    remedy += fmt::format(" or set {} = {}", key, off);
  }
  namelist.refuse(key, fmt::format("{} asks for {}, which is not supported", key, subject),
                  remedy + ", or run this job with Amber");
}

void check_keyword(const Namelist& namelist, const Assignment& given) {
  for (const Keywords& group : known_keywords()) {
    if (group.namelist != namelist.name) continue;
    for (const std::string_view entry : words(group.names)) {
      if (name_of(entry) != given.key) continue;
      if (group.support == Support::refused) refuse_unless_off(namelist, entry, group.subject);
      // Its value is never read, but a second one would be a setting that has lost its = sign.
      if (group.support == Support::no_effect) static_cast<void>(namelist.text(given.key));
      return;
    }
  }
  throw InputError{given.place,
                   fmt::format("&{} has no keyword {}", namelist.name, excerpt(given.key)),
                   advice_for_unknown(namelist, given.key)};
}

}  // namespace

const std::vector<Keywords>& known_keywords() {
  constexpr Support supported = Support::supported;
  constexpr Support no_effect = Support::no_effect;
  constexpr Support refused = Support::refused;
  static const std::vector<Keywords> table{
      {"cntrl", supported,
       "imin nmropt ntx irest t ntxo ntpr ntave ntwr iwrap ntwx ntwv ntwf ntwe ioutfm ntwprt "
       "ene_avg_sampling ntr restraint_wt restraintmask maxcyc ncyc ntmin dx0 drms nstlim nscm dt "
       "nrespa ntt temp0 tempi ig tautp gamma_ln vlimit ntb ntp barostat mcbarint pres0 comp taup "
       "csurften gamma_ten ninterface ntc ntf tol cut fswitch lj1264 numexchg",
       ""},
      // Tuning, reports, and ways of finding the rigid waters.
      {"cntrl", no_effect,
       "nsnb jfastw watnam owtnm hwtnm1 hwtnm2 pencut timlim lastrst lastist loadbal_verbose "
       "mdinfo_flush_interval mdout_flush_interval",
       ""},
      // Parameters of methods whose switches are refused.
      {"cntrl", no_effect,
       "vrand bellymask intdiel extdiel saltcon rgbmax rbornstat offset surften cut_inner fcap "
       "clambda klambda scalpha scbeta solvph ntcnstph ntrelax tgtrmsd tgtmdfrc tgtrmsmask "
       "tgtfitmask iscale noeskp ipnlty mxsub scalm tausw",
       ""},
      {"cntrl", refused, "igb=0 gbsa=0 alpb=0 ipb=0 irism=0 nrespai=1", "implicit solvent"},
      {"cntrl", refused, "ifqnt=0 ievb=0", "quantum mechanics"},
      {"cntrl", refused, "ipol=0 iamoeba=0 iesp=0 ifcr=0", "polarisation"},
      {"cntrl", refused,
       "icfe=0 ifsc=0 ifmbar=0 timask1='' timask2='' scmask1='' scmask2='' crgmask=''",
       "alchemical free energies"},
      {"cntrl", refused, "icnstph=0 iphmd=0 icnste=0", "constant pH or redox potential"},
      {"cntrl", refused, "iamd=0 igamd=0 isgld=0 scaledmd=0 infe=0 plumed=0 ineb=0",
       "enhanced sampling"},
      {"cntrl", refused, "jar=0 itgtmd=0 iemap=0", "steered or targeted dynamics"},
      {"cntrl", refused, "ibelly=0", "frozen atoms"},
      {"cntrl", refused, "noshakemask=''", "constraints on part of the system"},
      {"cntrl", refused, "ivcap=0", "a solvent cap"},
      {"cntrl", refused, "idecomp=0", "energy decomposition"},
      {"cntrl", refused, "ips=0", "the isotropic periodic sum"},
      {"cntrl", refused, "efx=0 efy=0 efz=0", "an electric field"},
      {"cntrl", refused, "mcwat=0", "Monte Carlo water moves"},
      {"cntrl", refused, "ischeme=0 ithermostat=0 therm_par", "the middle integration scheme"},
      {"cntrl", refused, "baroscalingdir=0", "pressure scaling along one axis"},
      {"cntrl", refused, "npscal=1 no_intermolecular_bonds=1", "scaling other than by molecules"},
      {"cntrl", refused, "es_cutoff=0 vdw_cutoff=0", "two different cutoffs"},
      {"cntrl", refused, "dielc=1", "a dielectric constant"},
      {"cntrl", refused, "plj1264=0", "12-6-4 terms for single pairs"},
      {"cntrl", refused, "scee scnb", "1-4 scale factors other than the prmtop's"},
      {"cntrl", refused, "ntrx=1", "an unformatted reference file"},

      {"ewald", supported, "nfft1 nfft2 nfft3 order dsum_tol ew_coeff vdwmeth netfrc", ""},
      {"ewald", no_effect,
       "skinnb skin_permit nbtell verbose eedtbdns rsum_tol column_fft block_fft use_axis_opt", ""},
      {"ewald", refused, "ew_type=0 use_pme=1 eedmeth=1", "electrostatics other than PME"},
      {"ewald", refused, "nbflag=1", "a pair list that may miss pairs"},
      {"ewald", refused, "frameon=1 chngmask=1", "extra points that move freely"},
      {"ewald", refused, "fft_grids_per_ang=1", "a grid by density, in place of nfft1 to nfft3"},
      {"ewald", refused, "a=0 b=0 c=0 alpha=0 beta=0 gamma=0", "a box other than the inpcrd's"},

      {"wt", supported, "type istep1 istep2 value1 value2 iinc imult", ""},

      {"rst", supported,
       "iat iresid atnam igr1 igr2 igr3 igr4 grnam1 grnam2 grnam3 grnam4 r1 r2 r3 r4 rk2 rk3 "
       "nstep1 nstep2 ifvari r1a r2a r3a r4a rk2a rk3a",
       ""},
      {"rst", no_effect, "ixpk nxpk", ""},
      {"rst", refused, "ninc=0 imult=0", "a restraint that changes other than linearly"},
      {"rst", refused, "ir6=0 ifntyp=0", "an averaged distance"},
      {"rst", refused, "irstyp=0 ialtd=0 iconstr=0 r0 k0 r0a k0a rjcoef", "another form of well"},
      {"rst", refused, "restraint rstwt fxyz outxyz=0 igr5 igr6 igr7 igr8",
       "a coordinate other than a distance, angle or torsion"},
  };
  return table;
}

void check_keywords(const Namelist& namelist) {
  for (const Assignment& given : namelist.assignments) check_keyword(namelist, given);
}

}  // namespace lilliput::io::amber
